// The structs of muster.h, field for field. A pointer, a size_t and an int32_t are each a word.

export type Layout = Record<string, "word" | "u64" | "f64">;
export type Fields<Struct extends Layout> = {
  [Name in keyof Struct]: Struct[Name] extends "u64" ? bigint : number;
};

function words<const Name extends string>(...names: Name[]): Record<Name, "word"> {
  return Object.fromEntries(names.map((name) => [name, "word"])) as Record<Name, "word">;
}

export const structs = {
  diagnostic: words(
    "severity",
    "message",
    "file",
    "line",
    "column",
    "endLine",
    "endColumn",
    "code",
  ),
  column: words("name", "type", "sort", "optional", "unit", "words", "wordCount"),
  compile: words(
    ...([
      "size",
      "ruleset",
      "text",
      "packed",
      "loader",
      "user",
      "searchPath",
      "mods",
      "settings",
    ] as const),
    ...([
      "rosters",
      "events",
      "facts",
      "choices",
      "given",
      "vectorWidth",
      "onlySearchPath",
      "asks",
    ] as const),
  ),
  simulate: {
    size: "word",
    games: "u64",
    seed: "u64",
    skip: "u64",
    ...words("threads", "engine", "progress", "takeGames", "user", "method"),
  },
  odds: {
    ...words("size", "fractions"),
    maxStates: "u64",
    ...words("progress", "user", "orSample"),
    games: "u64",
    seed: "u64",
  },
  sweep: words("size", "ranges", "simulate", "odds"),
  tune: {
    ...words("size", "ranges", "ask", "target"),
    top: "u64",
    ...words("odds", "simulate", "progress", "user"),
  },
  best: words("size", "side", "maximise", "minimise", "replies", "only", "odds"),
  report: { size: "word", games: "u64", seed: "u64", ...words("progress", "user") },
  schedule: { size: "word", seed: "u64", ...words("side", "progress", "user") },
  query: words(
    "size",
    "name",
    "inputs",
    "inputTypes",
    "outputTypes",
    "outputCount",
    "allowsOthers",
  ),
  rows: {
    ...words("size", "count", "inputs", "outputs"),
    seed: "u64",
    skip: "u64",
    ...words("engine", "bad", "onBadRow", "progress", "user"),
  },
  game: { size: "word", seed: "u64", skip: "u64", playersRoll: "word" },
  position: words("state", "turn", "phase", "side", "time"),
  question: words(
    ...(["sort", "name", "source", "about", "side", "isSecret"] as const),
    ...(["options", "optionCount", "policyOption", "words"] as const),
  ),
  // The value within it starts on a multiple of 8.
  reading: { ...words("sight", "padding", "sort"), number: "f64", text: "word" },
  line: words("isTold", "turn", "step", "side", "isSecret", "text"),
  lookAhead: words("size", "viewer", "events", "facts", "choices", "given", "asks"),
} as const satisfies Record<string, Layout>;

/** Each field lies on a multiple of its size, and so does the end on that of the largest. */
export function arrange(layout: Layout): { offsets: Map<string, number>; size: number } {
  const offsets = new Map<string, number>();
  let end = 0;
  let largest = 4;
  for (const [name, type] of Object.entries(layout)) {
    const size = type === "word" ? 4 : 8;
    end = Math.ceil(end / size) * size;
    offsets.set(name, end);
    end += size;
    largest = Math.max(largest, size);
  }
  return { offsets, size: Math.ceil(end / largest) * largest };
}
