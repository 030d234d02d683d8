// A game that the host steps.
import {
  asIndex,
  assumptions,
  bestOptions,
  oddsOptions,
  pairs,
  placeIn,
  simulateOptions,
  spell,
  whole,
} from "./arguments.js";
import type { Call } from "./call.js";
import { BadInput } from "./errors.js";
import { Handle } from "./handle.js";
import type { GameState, Value } from "./json.js";
import type {
  Assumptions,
  BestOptions,
  OddsOptions,
  SimulateOptions,
  Values,
  Whole,
} from "./options.js";
import { Document, Results, type Best } from "./results.js";
import { structs } from "./structs.js";

export interface Position {
  /** "ready" is just before a step. */
  state: "ready" | "asking" | "over";
  turn: number;
  phase: string;
  side: string | null;
  time: string | null;
}

export interface Question {
  sort: "choice" | "roll" | "draw";
  /** The choice, or the rule or the table that rolls or draws. */
  name: string;
  /** The dice or the pile, and whom it is for. */
  source: string | null;
  about: string | null;
  /** The side that chooses, or that alone may see the dice. */
  side: string | null;
  isSecret: boolean;
  options: string[];
  /** For a choice, what the policy would take, and the author's own words. */
  suggestion: string | null;
  words: string | null;
}

export interface Reading {
  sight: "plain" | "last_revealed" | "hidden";
  /** For a pile, how many cards it has. */
  value: Value;
  text: string;
}

export interface Line {
  /** Whether these are the author's words, and not an account of a roll or a change. */
  isTold: boolean;
  turn: number;
  step: string;
  side: string | null;
  isSecret: boolean;
  text: string;
}

/** A side is given nothing that rests on another's secrets. The rest add to what the rules assume. */
export interface LookAhead extends Assumptions {
  viewer?: string;
}

function lookAhead(call: Call, from: LookAhead): number {
  return call.struct(structs.lookAhead, {
    ...assumptions(call, from),
    viewer: call.text(from.viewer),
  });
}

/**
 * It stands just before a step, which is when events and facts are reported. After a `Fault`, it is
 * back where it stood before that step or event. A `viewer` is a side, or none for the umpire.
 */
export class Game extends Handle {
  readonly #cursors = new Map<string | undefined, { at: number }>();

  /** @internal */
  constructor(address: number) {
    super("game", address);
  }

  #demandIdle(): void {
    if (this.isInUse) throw new BadInput("A game cannot be changed from its own callback.");
  }

  #change(name: string, ...texts: (string | null | string[])[]): void {
    this.#demandIdle();
    this.call((call, self) => {
      const values = texts.map((text) => (Array.isArray(text) ? call.list(text) : call.text(text)));
      call.run(`game_${name}`, self, ...values);
    });
  }

  #changeByNumbers(name: string, ...numbers: Whole[]): void {
    this.#demandIdle();
    this.call((call, self) => {
      call.run(`game_${name}`, self, ...numbers);
    });
  }

  get position(): Position {
    return this.call(({ engine }, self) => {
      const at = engine.struct(structs.position, engine.invoke("muster_game_position", self));
      return {
        state: (["ready", "asking"] as const)[at.state] ?? "over",
        turn: at.turn,
        phase: engine.text(at.phase),
        side: engine.textOrNull(at.side),
        time: engine.textOrNull(at.time),
      };
    });
  }

  get isOver(): boolean {
    return this.position.state === "over";
  }

  get question(): Question | null {
    return this.call(({ engine }, self) => {
      const address = engine.invoke("muster_game_question", self);
      if (address === 0) return null;
      const asked = engine.struct(structs.question, address);
      const options = engine.texts(asked.options, asked.optionCount);
      return {
        sort: (["choice", "roll"] as const)[asked.sort] ?? "draw",
        name: engine.text(asked.name),
        source: engine.textOrNull(asked.source),
        about: engine.textOrNull(asked.about),
        side: engine.textOrNull(asked.side),
        isSecret: asked.isSecret !== 0,
        options,
        suggestion: asked.sort === 0 ? (options[asked.policyOption] ?? null) : null,
        words: engine.textOrNull(asked.words),
      };
    });
  }

  /** One step, the rest of the turn, until someone is told something, or all. A question stops it. */
  advance(until: "step" | "turn" | "news" | "end" = "step"): void {
    this.#changeByNumbers("advance", placeIn(["step", "turn", "news", "end"], "until", until));
  }

  report(event: string, values: Values = {}): void {
    this.#change("report", event, pairs(values));
  }

  /** A path is like "bridge_held", "Bridge.taken" or "Huger Division.stage". */
  setFact(path: string, value: Value): void {
    this.#change("set_fact", path, spell(value));
  }

  /** Sets a field or a track that is the rules' to change. */
  overrule(path: string, value: Value): void {
    this.#change("overrule", path, spell(value));
  }

  /** Takes an option, null to decline, or a roll as 7 or "3+4". */
  answer(answer: Value): void {
    this.#change("answer", spell(answer));
  }

  answerOption(index: number): void {
    this.#changeByNumbers("answer_option", asIndex("index", index));
  }

  /** Leaves the question to the policy, or to the game's own dice. */
  answerByDefault(): void {
    this.#change("answer", null);
  }

  /** Takes back the last call that changed the game. */
  undo(): void {
    this.#change("undo");
  }

  /** Gives the rest of the game other dice, as a clone needs if it is to look ahead fairly. */
  reseed(seed: Whole, game: Whole = 1): void {
    this.#changeByNumbers("reseed", whole("seed", seed), whole("game", game, 1) - 1n);
  }

  /** Reads a field, a track, a fact or a pile, a definition or a measure. */
  read(path: string, viewer?: string): Reading {
    return this.call((call, self) => {
      const address = call.get("game_read", self, call.text(viewer), call.text(path));
      const reading = call.engine.struct(structs.reading, address);
      const text = call.engine.text(reading.text);
      return {
        sight: (["plain", "last_revealed"] as const)[reading.sight] ?? "hidden",
        value: [null, reading.number === 1, reading.number, text][reading.sort] ?? null,
        text,
      };
    });
  }

  /** All that the viewer may know. */
  state(viewer?: string): GameState {
    return this.call(
      (call, self) => JSON.parse(call.getText("game_state", self, call.text(viewer))) as GameState,
    );
  }

  /** All that the viewer has heard. */
  journal(viewer?: string): Line[] {
    return this.#lines(viewer, { at: 0 });
  }

  /** What the viewer has heard since this was last called for them. */
  news(viewer?: string): Line[] {
    const cursor = this.#cursors.get(viewer) ?? { at: 0 };
    this.#cursors.set(viewer, cursor);
    return this.#lines(viewer, cursor);
  }

  #lines(viewer: string | undefined, cursor: { at: number }): Line[] {
    return this.call((call, self) => {
      const { engine } = call;
      const [side, place] = [call.text(viewer), call.words([cursor.at])];
      const lines: Line[] = [];
      for (let address; (address = call.get("game_next_line", self, side, place));) {
        const line = engine.struct(structs.line, address);
        lines.push({
          isTold: line.isTold !== 0,
          turn: line.turn,
          step: engine.text(line.step),
          side: engine.textOrNull(line.side),
          isSecret: line.isSecret !== 0,
          text: engine.text(line.text),
        });
      }
      cursor.at = engine.word(place);
      return lines;
    });
  }

  /** Plays the rest of the game many times, with dice that are not its own, and leaves it as it is. */
  simulate(options: SimulateOptions & LookAhead = {}): Results {
    return this.call((call, self) => {
      const [from, batch] = [lookAhead(call, options), simulateOptions(call, options)];
      return new Results(call.getUnlessEmpty("game_simulate", self, from, batch));
    });
  }

  /** Solves the rest of the game. */
  odds(options: OddsOptions & LookAhead = {}): Results {
    return this.call(
      (call, self) =>
        new Results(
          call.get("game_odds", self, lookAhead(call, options), oddsOptions(call, options)),
        ),
    );
  }

  /** `Ruleset.best` for the rest of the game, as the side knows it. */
  best(options: BestOptions & Pick<Assumptions, "events" | "facts" | "choices">): Best {
    return this.call(
      (call, self) =>
        new Document(
          call.get("game_best", self, lookAhead(call, options), bestOptions(call, options)),
        ),
    );
  }

  /** A separate game at the same point, which will roll the same dice. */
  clone(): Game {
    return this.call((call, self) => new Game(call.get("game_clone", self)));
  }

  /** A text for `loadGame` and `muster play`. It holds the rules too, and every side's secrets. */
  save(): string {
    return this.call((call, self) => call.getText("game_save", self));
  }
}
