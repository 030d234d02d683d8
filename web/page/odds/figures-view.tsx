import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

import type { Description } from "../../module/index.js";
import { Fold } from "../widgets/fold.js";
import { Messages } from "../widgets/outcome.js";
import { useSome } from "../widgets/some.js";
import { counted, heading, percent } from "../widgets/words.js";
import { grouped, type Entry, type Figures } from "./figures.js";
import { Method, Premises } from "./marks.js";
import { Arrivals, EachTurn, type MeasureProps } from "./over-time.js";
import { Spreads } from "./spreads.js";

function chartFor(entries: Entry[], timing: string | undefined): (props: MeasureProps) => VNode {
  if (entries[0]?.turn !== undefined) return EachTurn;
  const hasTurns = entries.some(({ outcomes }) => outcomes[0]?.cumulative !== undefined);
  return hasTurns || timing === "first_turn_when" ? Arrivals : Spreads;
}

/** `before` has the earlier version of each entry that has changed. */
export function FiguresView(props: {
  figures: Figures;
  before?: ReadonlyMap<string, Entry>;
  description?: Description;
}): VNode {
  const { figures, before = new Map<string, Entry>(), description } = props;
  const [measures, more] = useSome(
    useMemo(() => grouped(figures.entries, ({ name }) => name), [figures]),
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
        measures.map(([name, entries]) => {
          const Drawn = chartFor(
            entries,
            description?.measures.find((each) => each.name === name)?.timing,
          );
          return (
            <section class="card measure" key={name}>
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
