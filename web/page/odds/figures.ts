// Results as the charts take them, whether exact, sampled or some of each.
import type { Diagnostic, Distribution, Outcome, ResultsData } from "../../module/index.js";

/** With seed 1, a whole sample is that of `muster simulate`. */
export const MOST_GAMES = 1_000_000;
/** More than these would hold up the page. */
const MOST_OUTCOMES = 200_000;
const MOST_CHARACTERS = 12_000_000;

export type Drawable = ResultsData & { leftOut?: number };

export interface Entry extends Distribution {
  /** The same for one result in different versions of the rules. */
  key: string;
  /** How many games it is counted from, unless it is exact. */
  games?: number;
}

export interface Figures extends Omit<Drawable, "measures"> {
  entries: Entry[];
  /** Why some had to be sampled. */
  obstacles: readonly Diagnostic[];
  givenIsSampled: boolean;
}

/** Results pass from a worker as JSON, which is read in half the time that its objects are copied. */
export function cutToFit(json: string): string {
  if (json.length <= MOST_CHARACTERS) return json;
  const {
    shard: _,
    measures: all,
    ...rest
  } = JSON.parse(json) as ResultsData & { shard?: unknown };
  let characters = 0;
  const measures = all.filter(
    (each) => (characters += JSON.stringify(each).length) <= MOST_CHARACTERS,
  );
  return JSON.stringify({ ...rest, measures, leftOut: all.length - measures.length });
}

export function readDrawable(json: string): Drawable {
  const { same_as: sameAs = [], ...data } = JSON.parse(json) as Drawable & { same_as?: number[] };
  let count = 0;
  const measures = data.measures
    .map((each, at) => {
      const { outcomes, mean } = data.measures[sameAs[at] ?? at] ?? each;
      return { ...each, outcomes, mean };
    })
    .filter(({ outcomes }) => (count += outcomes.length) <= MOST_OUTCOMES);
  return {
    ...data,
    measures,
    leftOut: (data.leftOut ?? 0) + data.measures.length - measures.length,
  };
}

/** Numbers that come with no mean are lengths of time. */
function withMean(each: Distribution): Distribution {
  const numbers = each.mean === undefined ? numbersOf(each) : [];
  if (numbers.length === 0) return each;
  const sum = (of: (value: number) => number): number =>
    numbers.reduce((total, { value, chance }) => total + of(value) * chance, 0);
  return { ...each, unit: "minutes", mean: sum((value) => value) / sum(() => 1) };
}

function entriesOf(data: Drawable | undefined): Entry[] {
  const uses = new Map<string, number>();
  const games = data?.method === "exact" ? undefined : (data?.given?.count ?? data?.games);
  return (data?.measures ?? []).map((each) => {
    // Two entities can share a name.
    const name = JSON.stringify([each.name, each.subject, each.side, each.turn]);
    uses.set(name, (uses.get(name) ?? 0) + 1);
    return { ...withMean(each), key: name + String(uses.get(name)), games };
  });
}

/** The sample stands in for whatever has not been solved. */
export function figuresOf(
  first: Drawable,
  sample?: Drawable,
  obstacles: readonly Diagnostic[] = [],
): Figures {
  const own = entriesOf(first);
  const solved = new Map(own.map((entry) => [entry.key, entry]));
  return {
    ...first,
    games: sample?.games ?? first.games,
    given: first.given ?? sample?.given,
    givenIsSampled: first.method !== "exact" || !first.given,
    leftOut: (sample ?? first).leftOut,
    entries: sample ? entriesOf(sample).map((entry) => solved.get(entry.key) ?? entry) : own,
    obstacles,
  };
}

export function numbersOf(
  entry: Distribution | undefined,
): { value: number; chance: number; outcome: Outcome }[] {
  return (entry?.outcomes ?? []).flatMap((outcome) =>
    typeof outcome.value === "number"
      ? [{ value: outcome.value, chance: outcome.probability, outcome }]
      : [],
  );
}

export function chanceOf(entry: Entry, value: Outcome["value"]): number {
  return entry.outcomes.find((outcome) => outcome.value === value)?.probability ?? 0;
}

/** Of the hundreds of chances in a sample, hardly ever is one out by this many standard errors. */
const ERRORS_FOR_A_CHANGE = 4.5;

/** Whether two chances differ by more than rounding or sampling could explain. */
export function standsOut(now: Entry, chance: number, before: Entry, earlier: number): boolean {
  const mean = (chance + earlier) / 2;
  const spread = [now, before].reduce(
    (sum, { games }) => sum + (games ? (mean * (1 - mean) + 1 / games) / games : 0),
    0,
  );
  return Math.abs(chance - earlier) > 1e-9 + ERRORS_FOR_A_CHANGE * Math.sqrt(Math.max(spread, 0));
}

export function hasChanged(now: Entry, before: Entry | undefined): before is Entry {
  if (!before) return false;
  const isSame = ({ value, probability }: Outcome, at: number): boolean =>
    before.outcomes[at]?.value === value && before.outcomes[at].probability === probability;
  if (now.outcomes.length === before.outcomes.length && now.outcomes.every(isSame)) return false;
  const chances = (entry: Entry): Map<Outcome["value"], number> =>
    new Map(entry.outcomes.map((each) => [each.value, each.probability]));
  const [present, past] = [chances(now), chances(before)];
  return [...present.keys(), ...past.keys()].some((value) =>
    standsOut(now, present.get(value) ?? 0, before, past.get(value) ?? 0),
  );
}

/** The earlier version of each entry that has changed, by key. */
export function changesFrom(before: Figures | undefined, now: Figures): Map<string, Entry> {
  const earlier = new Map(before?.entries.map((entry) => [entry.key, entry]));
  return new Map(
    now.entries.flatMap((entry) => {
      const old = earlier.get(entry.key);
      return hasChanged(entry, old) ? [[entry.key, old] as const] : [];
    }),
  );
}

/** In the order in which each group first comes. */
export function grouped<Item, Key>(
  items: readonly Item[],
  keyOf: (item: Item) => Key,
): [Key, Item[]][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return [...groups];
}
