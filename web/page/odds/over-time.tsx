// The two sorts of measure that are drawn as lines.
import type { VNode } from "preact";

import { percent, spelt } from "../widgets/words.js";
import { chanceOf, grouped, type Entry } from "./figures.js";
import { Lines } from "./lines.js";
import { nameOfTurn, type Calendar, type Series } from "./series.js";

export interface MeasureProps {
  title: string;
  entries: Entry[];
  before: ReadonlyMap<string, Entry>;
  calendar: Calendar;
}

/** The chance that it has happened by a turn. */
function curveOf(outcomes: Entry["outcomes"]): Series["at"] {
  return (turn) => {
    let [low, high] = [0, outcomes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const value = outcomes[middle]?.value;
      if (typeof value === "number" && value <= turn) low = middle + 1;
      else high = middle;
    }
    return outcomes[low - 1]?.cumulative ?? 0;
  };
}

function turnReaching({ outcomes }: Entry, share: number): number | undefined {
  const found = outcomes.find(
    ({ cumulative }) => cumulative !== undefined && cumulative >= share - 1e-9,
  );
  return found && Number(found.value);
}

/** A `first turn when` measure. */
export function Arrivals({ title, entries, before, calendar }: MeasureProps): VNode {
  // Like units share their outcomes, and so a curve that is worked out once.
  const curves = new Map(entries.map(({ outcomes }) => [outcomes, curveOf(outcomes)]));
  const series = entries.map((entry): Series => {
    const earlier = before.get(entry.key);
    const named = [0.5, 0.9].map((share) => turnReaching(entry, share));
    return {
      key: entry.key,
      name: entry.subject ?? title,
      side: entry.side,
      at: curves.get(entry.outcomes) ?? curveOf(entry.outcomes),
      before: earlier && curveOf(earlier.outcomes),
      cells: [
        ...named.map((turn) => (turn === undefined ? "–" : nameOfTurn(calendar, turn))),
        percent(chanceOf(entry, null)),
      ],
    };
  });
  const lastNews = [...entries, ...entries.flatMap(({ key }) => before.get(key) ?? [])].reduce(
    (last, entry) => Math.max(last, turnReaching(entry, 0.9995 - chanceOf(entry, null)) ?? 1),
    8,
  );
  const medians = entries.flatMap((entry) => turnReaching(entry, 0.5) ?? []).sort((a, b) => a - b);
  return (
    <Lines
      label={title}
      series={series}
      calendar={calendar}
      // A long game in which nothing more happens would squeeze the curves into a corner.
      lastTurn={lastNews < calendar.turns / 2 ? lastNews : calendar.turns}
      firstShown={medians[medians.length >> 1] ?? calendar.turns}
      isChance
      preposition="by"
      headings={["evens by", "9 in 10 by", "never"]}
    />
  );
}

/** An `each turn` measure: its mean, its chance of yes, or the chance of each of its words. */
export function EachTurn({ title, entries, before, calendar }: MeasureProps): VNode {
  const hasMean = entries.some(({ mean }) => mean !== undefined);
  // An entry's key ends in its place among namesakes.
  const subjects = grouped(entries, ({ subject, side, key }) =>
    JSON.stringify([subject, side, key.replace(/.*\]/, "")]),
  );
  const series = subjects.flatMap(([key, turns]) => {
    const byTurn = new Map(turns.map((entry) => [entry.turn, entry]));
    const hasChanged = turns.some((entry) => before.has(entry.key));
    const versions = turns.flatMap((entry) => [entry, before.get(entry.key) ?? []].flat());
    const values = [
      ...new Set(versions.flatMap(({ outcomes }) => outcomes.map(({ value }) => value))),
    ];
    const shown = hasMean
      ? [null]
      : values.some((value) => typeof value === "boolean")
        ? [true]
        : values;
    return shown
      .sort((a, b) => Number(a === null) - Number(b === null))
      .map((value): Series => {
        const read = (entry: Entry | undefined): number | undefined =>
          entry && (hasMean ? entry.mean : chanceOf(entry, value));
        const word = hasMean || value === true ? [] : [spelt(value)];
        return {
          key: key + spelt(value),
          name: [turns[0]?.subject ?? [], word].flat().join(": ") || title,
          side: turns[0]?.side,
          at: (turn) => read(byTurn.get(turn)),
          before: hasChanged
            ? (turn) => read(before.get(byTurn.get(turn)?.key ?? "") ?? byTurn.get(turn))
            : undefined,
        };
      });
  });
  if (series.length === 0) return <p class="aside">No game has a value for this.</p>;
  const unit = entries.find((entry) => entry.unit)?.unit;
  const outcomes = hasMean ? entries.flatMap((entry) => entry.outcomes) : [];
  const others = new Set(
    outcomes.flatMap(({ value }) => (typeof value === "number" ? [] : spelt(value))),
  );
  return (
    <>
      <Lines
        label={title}
        series={series}
        calendar={calendar}
        lastTurn={calendar.turns}
        firstShown={calendar.turns}
        isChance={!hasMean}
        preposition={hasMean ? `mean ${unit ? `${unit} ` : ""}on` : "on"}
      />
      {others.size > 0 && (
        <p class="aside">
          The mean leaves out games in which it is {[...others].slice(0, 10).join(" or ")}.
        </p>
      )}
    </>
  );
}
