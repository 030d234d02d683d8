// Puts the jobs' options to the C interface.
import type { Call } from "./call.js";
import { BadInput } from "./errors.js";
import type { Value } from "./json.js";
import type {
  Assumptions,
  BestOptions,
  CompileOptions,
  Contents,
  GameNumber,
  OddsOptions,
  Ranges,
  SimulateOptions,
  Values,
  Whole,
} from "./options.js";
import { structs } from "./structs.js";

export function whole(name: string, value: Whole, least = 0): bigint {
  const isWhole = typeof value === "bigint" || Number.isSafeInteger(value);
  if (!isWhole || value < least || value >= 2n ** 64n) {
    throw new BadInput(
      `${name} has to be a whole number from ${String(least)}, and a bigint from 2^53. It is ${String(value)}.`,
    );
  }
  return BigInt(value);
}

/** One that is too large for 32 bits stays too large, and does not wrap round. */
export function asIndex(name: string, value: Whole): number {
  return Math.min(Number(whole(name, value)), 2 ** 31);
}

export function placeIn(names: readonly string[], what: string, name: string): number {
  if (!names.includes(name))
    throw new BadInput(`${what} can be ${names.join(", ")}, but not '${name}'.`);
  return names.indexOf(name);
}

export function spell(value: Value): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value ?? "none");
}

export function pairs(values: Values = {}): string[] {
  return Object.entries(values).map(([name, value]) => `${name}=${spell(value)}`);
}

export function ranges(values: Ranges): string[] {
  return Object.entries(values).map(([name, each]) => {
    if (typeof each === "string") return `${name}=${each}`;
    const texts = each.map(spell);
    const divisible = texts.find((text) => text.includes(",") || text.includes(".."));
    if (divisible !== undefined)
      throw new BadInput(`'${divisible}' would be taken for several values. Use withValues.`);
    return `${name}=${texts.join(",")}`;
  });
}

export function assumptions(call: Call, options: Assumptions): Record<keyof Assumptions, number> {
  return {
    events: call.list(options.events),
    facts: call.list(options.facts),
    choices: call.list(pairs(options.choices)),
    given: call.text(options.given),
    asks: call.list(options.asks),
  };
}

function loader(call: Call, files: NonNullable<CompileOptions["files"]>): number {
  // The library asks for each path in its plainest spelling.
  const byPath = new Map(
    Object.entries(files).map(([path, contents]) => [
      path.replace(/(?<=^|\/)\.\//g, ""),
      contents as Contents,
    ]),
  );
  const find = typeof files === "function" ? files : (path: string) => byPath.get(path);
  return call.callback("loader", (path, size) => {
    const found = find(call.engine.text(path));
    if (found == null) return 0;
    const bytes = typeof found === "string" ? new TextEncoder().encode(found) : found;
    const address = call.bytes(bytes);
    call.engine.view.setUint32(size, bytes.length, true);
    return address;
  });
}

export function compileOptions(call: Call, options: CompileOptions, packed?: string): number {
  return call.struct(structs.compile, {
    ...assumptions(call, options),
    ruleset: call.text(options.ruleset),
    text: call.text(options.text),
    packed: call.text(packed),
    loader: options.files ? loader(call, options.files) : 0,
    mods: call.list(options.mods),
    settings: call.list(pairs(options.settings)),
    rosters: call.list(pairs(options.rosters)),
  });
}

export function gameOptions(call: Call, options: GameNumber & { playersRoll?: boolean }): number {
  return call.struct(structs.game, {
    seed: whole("seed", options.seed ?? 1),
    skip: whole("game", options.game ?? 1, 1) - 1n,
    playersRoll: Number(options.playersRoll ?? false),
  });
}

export function simulateOptions(call: Call, options: SimulateOptions, takeGames = 0): number {
  return call.struct(structs.simulate, {
    games: whole("games", options.games ?? 1_000_000, 1),
    seed: whole("seed", options.seed ?? 1),
    skip: whole("firstGame", options.firstGame ?? 1, 1) - 1n,
    method: placeIn(["rolls", "outcomes"], "method", options.method ?? "rolls"),
    progress: call.progress(options.progress),
    takeGames,
  });
}

export function oddsOptions(call: Call, options: OddsOptions): number {
  return call.struct(structs.odds, {
    fractions: Number(options.fractions ?? false),
    maxStates: options.maxStates === undefined ? 0n : whole("maxStates", options.maxStates, 1),
    orSample: Number(options.orSample ?? false),
    games: whole("games", options.games ?? 1_000_000, 1),
    seed: whole("seed", options.seed ?? 1),
    progress: call.progress(options.progress),
  });
}

export function bestOptions(call: Call, options: BestOptions): number {
  if ((options.maximise === undefined) === (options.minimise === undefined))
    throw new BadInput("Give a goal, with just one of maximise and minimise.");
  return call.struct(structs.best, {
    side: call.text(options.side),
    maximise: call.text(options.maximise),
    minimise: call.text(options.minimise),
    replies: Number(options.replies ?? false),
    only: call.list(options.only),
    odds: oddsOptions(call, options),
  });
}
