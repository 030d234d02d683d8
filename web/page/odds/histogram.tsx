import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { figure, percent } from "../widgets/words.js";
import { Chart } from "./chart.js";
import { numbersOf, type Entry } from "./figures.js";

export interface OneResult {
  title: string;
  entry: Entry;
  /** Only if it has changed. */
  earlier: Entry | undefined;
}

const MOST_BARS = 60;

interface Bins {
  labels: string[];
  of: (value: number) => number;
  /** What a reader could not tell from the bars. */
  caveat?: string;
}

/** The values are in order. Bars are to scale and of one value each, as far as there is room. */
function binsFor(values: readonly number[]): Bins {
  const [low = 0, high = 0] = [values[0], values.at(-1)];
  // Values have at most two decimal places, so in hundredths their common step is a whole number.
  const common = (a: number, b: number): number => (b === 0 ? a : common(b, a % b));
  const unit =
    (values.reduce((step, value) => common(Math.round(100 * (value - low)), step), 0) || 100) / 100;
  const perBar = Math.ceil((Math.round((high - low) / unit) + 1) / MOST_BARS);
  if (perBar > 1 && values.length <= MOST_BARS) {
    const caveat = "Only the values that can happen are drawn.";
    return {
      labels: values.map((value) => figure(value)),
      of: (value) => values.indexOf(value),
      caveat,
    };
  }
  const of = (value: number): number => Math.floor((value - low) / (unit * perBar) + 1e-6);
  const labels = Array.from({ length: of(high) + 1 }, (_, bin) => {
    const start = low + bin * perBar * unit;
    const end = Math.min(start + (perBar - 1) * unit, high);
    return end > start ? `${figure(start)} to ${figure(end)}` : figure(start);
  });
  return {
    labels,
    of,
    caveat:
      perBar > 1 ? `Each bar adds up ${String(perBar)} values, or at the end fewer.` : undefined,
  };
}

export function Histogram({ title, entry, earlier }: OneResult): VNode {
  const [pointed, setPointed] = useState<number>();
  const [now, before] = [numbersOf(entry), numbersOf(earlier)];
  const { labels, of, caveat } = binsFor(
    [...new Set([...now, ...before].map(({ value }) => value))].sort((a, b) => a - b),
  );
  const binned = (numbers: typeof now): number[] => {
    const bins = labels.map(() => 0);
    for (const { value, chance } of numbers) bins[of(value)] = (bins[of(value)] ?? 0) + chance;
    return bins;
  };
  const [bins, earlierBins] = [binned(now), binned(before)];
  const at = Math.min(Math.max(pointed ?? 0, 0), bins.length - 1);
  const note = (
    <>
      <strong>
        {labels[at]} {entry.unit}
      </strong>
      {percent(bins[at] ?? 0)}, and {percent(bins.slice(at).reduce((a, b) => a + b))} for that or
      more
      {earlier && <small>It was {percent(earlierBins[at] ?? 0)}.</small>}
    </>
  );
  return (
    <>
      <Chart
        label={`The chance of each value of ${title}. The table below has the figures.`}
        height={160}
        tickWidth={16 + 10 * Math.max(...labels.map(({ length }) => length))}
        across={{ domain: [-0.6, bins.length - 0.4], label: (bin) => [labels[bin] ?? ""] }}
        up={{
          domain: [0, Math.max(...bins, ...earlierBins) || 1],
          label: (chance) => [`${figure(100 * chance)}%`],
        }}
        onPoint={(pointer) => setPointed(pointer && Math.round(pointer.x))}
        note={pointed === undefined ? undefined : { x: at, content: note }}
      >
        {(x, y) => {
          const width = Math.min(x(0.4) - x(-0.4), 72);
          const bars = (chances: number[], sort: string): VNode[] =>
            chances.map((chance, bin) => (
              <rect
                key={sort + String(bin)}
                class={bin === pointed ? `${sort} pointed` : sort}
                x={x(bin) - width / 2}
                width={width}
                y={y(chance)}
                height={y(0) - y(chance)}
                rx={2}
              />
            ));
          return [...bars(bins, "bar"), ...bars(earlier ? earlierBins : [], "before")];
        }}
      </Chart>
      {caveat && <p class="aside">{caveat}</p>}
    </>
  );
}
