// Measures that have one value at the end of a game, as bars.
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Outcome } from "../../module/index.js";
import { Fold, Scrolling } from "../widgets/fold.js";
import { useSome } from "../widgets/some.js";
import { figure, percent, spelt } from "../widgets/words.js";
import { Chart } from "./chart.js";
import { chanceOf, type Entry } from "./figures.js";
import { Shift } from "./marks.js";
import type { MeasureProps } from "./over-time.js";

const MOST_BARS = 60;
/** A longer one tells a reader nothing, and the CSV has it. */
const LONGEST_FRACTION = 41;

function fractionOf(outcome: Outcome | undefined): string | undefined {
  return (outcome?.fraction?.length ?? Infinity) <= LONGEST_FRACTION
    ? outcome?.fraction
    : undefined;
}

interface OneResult {
  title: string;
  entry: Entry;
  /** Only if it has changed. */
  earlier: Entry | undefined;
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

function numbersOf(
  entry: Entry | undefined,
): { value: number; chance: number; outcome: Outcome }[] {
  return (entry?.outcomes ?? []).flatMap((outcome) =>
    typeof outcome.value === "number"
      ? [{ value: outcome.value, chance: outcome.probability, outcome }]
      : [],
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

function Histogram({ title, entry, earlier }: OneResult): VNode {
  const [pointed, setPointed] = useState<number>();
  const [now, before] = [numbersOf(entry), numbersOf(earlier)];
  const values = [...new Set([...now, ...before].map(({ value }) => value))].sort((a, b) => a - b);
  const [low = 0, high = 0] = [values[0], values.at(-1)];
  // Values have at most two decimal places, so in hundredths their common step is a whole number.
  const common = (a: number, b: number): number => (b === 0 ? a : common(b, a % b));
  const unit =
    (values.reduce((step, value) => common(Math.round(100 * (value - low)), step), 0) || 100) / 100;
  const step = unit * Math.ceil((Math.round((high - low) / unit) + 1) / MOST_BARS);
  const binOf = (value: number): number => Math.floor((value - low) / step + 1e-6);
  const binned = (numbers: typeof now): number[] => {
    const bins = Array<number>(binOf(high) + 1).fill(0);
    for (const { value, chance } of numbers)
      bins[binOf(value)] = (bins[binOf(value)] ?? 0) + chance;
    return bins;
  };
  const [bins, earlierBins] = [binned(now), binned(before)];
  const startOf = (bin: number): string => figure(low + bin * step);
  const at = pointed === undefined ? undefined : Math.min(Math.max(pointed, 0), bins.length - 1);
  return (
    <Chart
      label={`The chance of each value of ${title}. The table below has the figures.`}
      height={160}
      tickWidth={16 + 9 * figure(high).length + 9 * figure(low).length}
      across={{ domain: [-0.6, bins.length - 0.4], label: (bin) => [startOf(bin)] }}
      up={{
        domain: [0, Math.max(...bins, ...earlierBins) || 1],
        label: (chance) => [`${figure(100 * chance)}%`],
      }}
      onPoint={(pointer) => setPointed(pointer && Math.round(pointer.x))}
      note={
        at === undefined
          ? undefined
          : {
              x: at,
              content: (
                <>
                  <strong>
                    {startOf(at)}
                    {step > unit && ` to ${figure(low + (at + 1) * step - unit)}`} {entry.unit}
                  </strong>
                  {percent(bins[at] ?? 0)}, and {percent(bins.slice(at).reduce((a, b) => a + b))}{" "}
                  for that or more
                  {earlier && <small>It was {percent(earlierBins[at] ?? 0)}.</small>}
                </>
              ),
            }
      }
    >
      {(x, y) => {
        const width = Math.min(x(0.4) - x(-0.4), 72);
        const bar = (chance: number, bin: number, sort: string): VNode => (
          <rect
            key={sort + String(bin)}
            class={`${sort} ${bin === at ? "pointed" : ""}`}
            x={x(bin) - width / 2}
            width={width}
            y={y(chance)}
            height={y(0) - y(chance)}
            rx={2}
          />
        );
        return [
          ...bins.map((chance, bin) => bar(chance, bin, "bar")),
          ...(earlier ? earlierBins.map((chance, bin) => bar(chance, bin, "before")) : []),
        ];
      }}
    </Chart>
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
