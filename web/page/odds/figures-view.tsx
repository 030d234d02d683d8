import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

import type { Description } from "../../module/index.js";
import { Fold } from "../widgets/fold.js";
import { Messages } from "../widgets/outcome.js";
import { useSome } from "../widgets/some.js";
import { counted, heading, percent } from "../widgets/words.js";
import { grouped, type Entry, type Figures } from "./figures.js";
import { Method, Premises } from "./marks.js";
import { Arrivals, EachTurn } from "./over-time.js";
import { Spreads } from "./spreads.js";

const charts = { curves: Arrivals, means: EachTurn, chances: EachTurn, bars: Spreads };

/** It is undefined if the entries have only none, which fits any chart. */
function chartOf(entries: Entry[]): keyof typeof charts | undefined {
  if (entries[0]?.turn !== undefined) {
    if (entries.some(({ mean }) => mean !== undefined)) return "means";
    return entries.some(({ outcomes }) => outcomes.some(({ value }) => value !== null))
      ? "chances"
      : undefined;
  }
  const first = entries[0]?.outcomes[0];
  if (first?.cumulative !== undefined) return "curves";
  return (first?.value ?? null) === null ? undefined : "bars";
}

/** Two kinds can each have a measure of one name, and those need not be alike. */
function cardsOf(
  all: Entry[],
  description: Description | undefined,
): { name: string; chart: keyof typeof charts; entries: Entry[] }[] {
  return grouped(all, ({ name, turn }) => JSON.stringify([name, turn === undefined])).flatMap(
    ([, named]) => {
      const { name = "", turn } = named[0] ?? {};
      const subjects = grouped(named, ({ subject, side }) => JSON.stringify([subject, side])).map(
        ([, entries]) => ({ entries, chart: chartOf(entries) }),
      );
      const isArrival = description?.measures.some(
        (each) => each.name === name && each.timing === "first_turn_when",
      );
      const usual =
        turn === undefined && isArrival
          ? "curves"
          : (subjects.find(({ chart }) => chart)?.chart ??
            (turn === undefined ? "bars" : "chances"));
      return grouped(subjects, ({ chart }) => chart ?? usual).map(([chart, alike]) => ({
        name,
        chart,
        entries: alike.flatMap(({ entries }) => entries),
      }));
    },
  );
}

/** `before` has the earlier version of each entry that has changed. */
export function FiguresView(props: {
  figures: Figures;
  before?: ReadonlyMap<string, Entry>;
  description?: Description;
}): VNode {
  const { figures, before = new Map<string, Entry>(), description } = props;
  const [measures, more] = useSome(
    useMemo(() => cardsOf(figures.entries, description), [figures]),
    12,
  );
  const withheld = [...new Set(figures.withheld?.map(({ name }) => heading(name)))];
  const hasGames = figures.entries.some(({ games }) => games !== 0);
  return (
    <>
      {figures.given && (
        <p class="aside">
          These count only games in which <strong>{figures.given.condition}</strong>, which is{" "}
          {figures.givenIsSampled && "about "}
          {percent(figures.given.probability)} of them.
        </p>
      )}
      {hasGames &&
        measures.map(({ name, chart, entries }) => {
          const Drawn = charts[chart];
          return (
            <section class="card measure" key={`${chart} ${name} ${String(entries[0]?.turn)}`}>
              <header>
                <h3>{heading(name)}</h3>
                <Method entries={entries} />
              </header>
              <Drawn title={heading(name)} entries={entries} before={before} calendar={figures} />
            </section>
          );
        })}
      {more}
      {Boolean(figures.leftOut) && (
        <p class="aside">
          There is no room here for {counted(figures.leftOut ?? 0, "more result")}. The CSV has them
          all.
        </p>
      )}
      {withheld.length > 0 && (
        <p class="aside">
          Left out, since they rest on secrets: some or all of {withheld.join(", ")}.
        </p>
      )}
      {figures.obstacles.length > 0 && (
        <Fold summary="Why not everything is exact">
          <Messages diagnostics={figures.obstacles.slice(0, 100)} />
        </Fold>
      )}
      <Premises premises={figures.rests_on} />
    </>
  );
}
