// The umpire of `muster play`, for a screen with buttons.
import { asIndex, pairs, placeIn } from "./arguments.js";
import { Call } from "./call.js";
import type { Game } from "./game.js";
import { Handle } from "./handle.js";
import type { Values } from "./options.js";
import { Results } from "./results.js";

export interface NewsLine {
  when: string;
  step: string;
  sort: "told" | "chance" | "change" | "refused";
  text: string;
  secret: boolean;
  side: string | null;
}

/** How to ask for a value. One that `is_typed` can also be any of its options. */
export interface ValueInput {
  text: string;
  is_typed: boolean;
  options: { label: string; value: string }[];
}

export interface PanelValue {
  name: string;
  path: string;
  text: string;
  last_seen: boolean;
  secret: boolean;
  is_fact: boolean;
  /** Whether the rules are about to read it. */
  cued: boolean;
  /** A place in `inputs`, or null if it cannot be set. */
  input: number | null;
}

export interface PanelEvent {
  name: string;
  /** Whether now is the time to ask about it. */
  cued: boolean;
  values: { name: string; input: number }[];
}

/** All that the screen may show now. */
export interface Panel {
  title: string;
  turn: number;
  turns: number;
  time: string | null;
  step: string;
  over: boolean;
  /** Whether the sides hand the screen to each other, and whether one has it now. */
  shared: boolean;
  secret: boolean;
  viewer: string | null;
  sides: string[];
  /** The sides that have news of their own to read, and those that can still write orders. */
  called: string[];
  may_order: string[];
  can_undo: boolean;
  can_redo: boolean;
  has_odds: boolean;
  prompt: {
    sort: "play" | "hand_over" | "hand_back" | "choice" | "roll" | "draw" | "order" | "value";
    words: string;
    options: string[];
    /** What an empty line gives, unless that is left to chance. */
    usual: string | null;
    dice: string;
    needs_faces: boolean;
    /** How many orders come after this one. */
    orders_left: number;
    input: number | null;
  };
  notes: { sort: "plain" | "briefing" | "refusal"; text: string }[];
  news: NewsLine[];
  rolls_left_out: number;
  events: PanelEvent[];
  position: { name: string | null; side: string | null; values: PanelValue[] }[];
  results: { name: string; text: string }[];
  inputs: ValueInput[];
}

/** A line is anything that `muster play` takes. An empty one plays on, or gives the usual answer. */
export type Button =
  | { sort: "line"; line: string }
  | { sort: "option"; option: number }
  | { sort: "event"; name: string; values: Values }
  | { sort: "fact" | "ruling"; path: string; value: string }
  | { sort: "undo" | "redo" };

/** With neither of these, the sides share the screen and hand it over for their secrets. */
export interface Seat {
  side?: string;
  seesAll?: boolean;
}

const buttonSorts = ["line", "option", "event", "fact", "ruling", "undo", "redo"];

function nameAndValues(button: Button): [string, string[]] {
  if (button.sort === "line") return [button.line, []];
  if (button.sort === "event") return [button.name, pairs(button.values)];
  return "path" in button ? [button.path, [button.value]] : ["", []];
}

/** It plays a copy of the game that it is given. What it refuses is a note on the next panel. */
export class Umpire extends Handle {
  constructor(game: Game, { side, seesAll = false }: Seat = {}) {
    super(
      "umpire",
      Call.with((call) => call.get("umpire_open", game.address, call.text(side), Number(seesAll))),
    );
  }

  get panel(): Panel {
    return JSON.parse(this.call((call, self) => call.getText("umpire_panel", self))) as Panel;
  }

  press(button: Button): void {
    const sort = placeIn(buttonSorts, "A button's sort", button.sort);
    const [name, values] = nameAndValues(button);
    const option = button.sort === "option" ? asIndex("option", button.option) : 0;
    this.call((call, self) => {
      call.run("umpire_press", self, sort, call.text(name), call.list(values), option);
    });
  }

  /** The whole game so far, as the panel's viewer knows it. */
  log(): NewsLine[] {
    return JSON.parse(this.call((call, self) => call.getText("umpire_log", self))) as NewsLine[];
  }

  /** As `Game.save`. */
  save(): string {
    return this.call((call, self) => call.getText("umpire_save", self));
  }
}

/** The odds from here as a screen may know them, solved if that is quick and otherwise sampled. */
export function prospects(game: Game, { side, seesAll = false }: Seat = {}): Results {
  return Call.with(
    (call) => new Results(call.get("prospects", game.address, call.text(side), Number(seesAll))),
  );
}
