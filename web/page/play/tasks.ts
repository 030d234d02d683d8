// What a worker does for a game. One that is on the screen has its own, which holds the umpire.
import { using } from "../../module/handle.js";
import {
  loadGame,
  prospects,
  rulesetOf,
  Umpire,
  type Button,
  type CompileOptions,
  type Description,
  type NewsLine,
  type Panel,
  type Seat,
} from "../../module/index.js";
import { cutToFit } from "../odds/figures.js";
import { compiled } from "../work/compiled.js";

const MOST_LINES = 20_000;

let umpire: Umpire | undefined;

export interface Turned {
  panel: Panel;
  save: string;
}

function seated(): Umpire {
  if (!umpire) throw new Error("No game is open.");
  return umpire;
}

function turned(): Turned {
  const { panel } = seated();
  const isBlank = panel.prompt.sort === "hand_back" && panel.news.length + panel.notes.length === 0;
  if (isBlank) return press({ sort: "line", line: "" });
  return { panel: { ...panel, news: panel.news.slice(-MOST_LINES) }, save: seated().save() };
}

export function describe(source: CompileOptions): Description {
  return compiled(source).description;
}

export function newGame(input: {
  source: CompileOptions;
  seed: bigint;
  playersRoll: boolean;
}): string {
  return using(compiled(input.source).start(input), (game) => game.save());
}

export function titleOfGame(save: string): string {
  return using(loadGame(save), (game) =>
    using(rulesetOf(game), (rules) => rules.description.ruleset),
  );
}

/** Its news is that of the last turn that had any, as a reminder. */
export function resume({ save, seat }: { save: string; seat: Seat }): Turned {
  umpire?.close();
  umpire = using(loadGame(save), (game) => new Umpire(game, seat));
  const { panel, ...rest } = turned();
  const heard = log();
  const lately = heard.filter(({ when }) => when === heard.at(-1)?.when);
  return { ...rest, panel: { ...panel, news: lately } };
}

export function press(button: Button): Turned {
  seated().press(button);
  return turned();
}

export function log(): NewsLine[] {
  return seated().log().slice(-MOST_LINES);
}

export function oddsFromHere({ save, seat }: { save: string; seat: Seat }): string {
  return using(loadGame(save), (game) =>
    using(prospects(game, seat), (results) => cutToFit(results.toJson())),
  );
}
