// Measures that have one value at the end of a game, as bars.
import type { VNode } from "preact";

import type { Outcome } from "../../module/index.js";
import { Fold, Scrolling } from "../widgets/fold.js";
import { useSome } from "../widgets/some.js";
import { figure, percent, spelt } from "../widgets/words.js";
import { chanceOf, numbersOf, type Entry } from "./figures.js";
import { Histogram, type OneResult } from "./histogram.js";
import { Shift } from "./marks.js";
import type { MeasureProps } from "./over-time.js";

/** A longer one tells a reader nothing, and the CSV has it. */
const LONGEST_FRACTION = 41;

function fractionOf(outcome: Outcome | undefined): string | undefined {
  return (outcome?.fraction?.length ?? Infinity) <= LONGEST_FRACTION
    ? outcome?.fraction
    : undefined;
}

interface Share {
  name: string;
  chance: number;
  before?: number;
  fraction?: string;
}

function shareOf(
  name: string,
  value: Outcome["value"],
  entry: Entry,
  earlier: Entry | undefined,
): Share {
  const outcome = entry.outcomes.find((each) => each.value === value);
  return {
    name,
    chance: outcome?.probability ?? 0,
    before: earlier && chanceOf(earlier, value),
    fraction: fractionOf(outcome),
  };
}

function Shares({ shares }: { shares: Share[] }): VNode {
  const [shown, more] = useSome(shares, 30);
  const width = (chance: number): string => `${String(100 * chance)}%`;
  return (
    <>
      <table class="shares">
        <tbody>
          {shown.map(({ name, chance, before, fraction }, at) => (
            <tr key={at}>
              <th scope="row">{name}</th>
              <td class="track">
                <div>
                  <span class="bar" style={{ width: width(chance) }} />
                  {before !== undefined && (
                    <span class="bar before" style={{ width: width(before) }} />
                  )}
                </div>
              </td>
              <td>
                <Shift now={chance} before={before} isChance /> {percent(chance)}
                {fraction && <small>{fraction}</small>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}

function Table({ entry }: { entry: Entry }): VNode {
  const numbers = numbersOf(entry);
  const [shown, more] = useSome(numbers, 50);
  const total = numbers.reduce((sum, { chance }) => sum + chance, 0);
  const hasFractions = numbers.some(({ outcome }) => fractionOf(outcome));
  let below = 0;
  return (
    <Scrolling label="The chance of each value">
      <table class="figures">
        <thead>
          <tr>
            {["value", "exactly", "or more", "or less", ...(hasFractions ? ["fraction"] : [])].map(
              (words) => (
                <th key={words} scope="col">
                  {words}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ value, chance, outcome }) => (
            <tr key={value}>
              <th scope="row">{spelt(value, entry.unit)}</th>
              <td class="main">{percent(chance)}</td>
              <td>{percent(Math.max(total - below, chance))}</td>
              <td>{percent((below += chance))}</td>
              {hasFractions && <td>{fractionOf(outcome)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Scrolling>
  );
}

function Spread({ title, entry, earlier }: OneResult): VNode {
  const all = [
    ...new Set([...entry.outcomes, ...(earlier?.outcomes ?? [])].map(({ value }) => value)),
  ];
  const isDrawn = all.filter((value) => typeof value === "number").length > 1;
  const listed = all.filter((value) => !isDrawn || typeof value !== "number").slice(0, 1000);
  return (
    <div class="spread">
      <p class="caption">
        {entry.subject !== null && <strong>{entry.subject}</strong>}
        {isDrawn && entry.mean !== undefined && (
          <span>
            mean {figure(entry.mean)} {entry.unit}{" "}
            <Shift now={entry.mean} before={earlier?.mean} isChance={false} />
          </span>
        )}
      </p>
      {isDrawn && <Histogram title={title} entry={entry} earlier={earlier} />}
      {listed.length > 0 && (
        <Shares
          shares={listed.map((value) => shareOf(spelt(value, entry.unit), value, entry, earlier))}
        />
      )}
      {isDrawn && (
        <Fold summary="As a table">
          <Table entry={entry} />
        </Fold>
      )}
    </div>
  );
}

export function Spreads({ title, entries, before }: MeasureProps): VNode {
  const [shown, more] = useSome(entries, 8);
  if (entries.every(({ outcomes }) => outcomes.every(({ value }) => typeof value === "boolean")))
    return (
      <Shares
        shares={entries.map((entry) =>
          shareOf(entry.subject ?? "yes", true, entry, before.get(entry.key)),
        )}
      />
    );
  return (
    <>
      <div class="spreads">
        {shown.map((entry) => (
          <Spread key={entry.key} title={title} entry={entry} earlier={before.get(entry.key)} />
        ))}
      </div>
      {more}
    </>
  );
}
