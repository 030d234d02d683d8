// Small marks beside figures.
import type { VNode } from "preact";

import type { Premise } from "../../module/index.js";
import { Fold } from "../widgets/fold.js";
import { counted, figure } from "../widgets/words.js";
import type { Entry } from "./figures.js";

/** How far a figure has moved. A chance moves by points. */
export function Shift(props: { now?: number; before?: number; isChance: boolean }): VNode | null {
  if (props.now === undefined || props.before === undefined) return null;
  const moved = (props.now - props.before) * (props.isChance ? 100 : 1);
  const size = props.isChance ? Math.abs(moved).toFixed(1) : figure(Math.abs(moved));
  if (Number(size) === 0) return null;
  return (
    <span class="shift" title={props.isChance ? "The change, in points" : "The change"}>
      {moved > 0 ? "+" : "−"}
      {size}
    </span>
  );
}

/** The margin is that of an even chance, which is the widest, 19 times in 20. */
export function Method({ entries }: { entries: readonly Entry[] }): VNode {
  const sampled = entries.filter(({ games }) => games !== undefined);
  const games = sampled[0]?.games;
  if (games === undefined) return <span class="method exact">Exact</span>;
  const margin = Number((98 / Math.sqrt(Math.max(games, 1))).toPrecision(2));
  return (
    <span class="method sampled">
      {sampled.length < entries.length ? "Partly sampled" : "Sampled"}: {counted(games, "game")}, ±
      {margin} points
    </span>
  );
}

export function Premises({ premises }: { premises: readonly Premise[] }): VNode | null {
  const list = (listed: readonly Premise[]): VNode => (
    <ul>
      {listed.map(({ text }, at) => (
        <li key={at}>{text}</li>
      ))}
    </ul>
  );
  const readings = premises.filter(({ kind }) => kind === "reading");
  if (premises.length === 0) return null;
  return (
    <section class="premises">
      <h3>What this rests on</h3>
      {list(premises.filter(({ kind }) => kind !== "reading"))}
      {readings.length > 0 && (
        <Fold summary={`${counted(readings.length, "reading")} of the rule book`}>
          {list(readings)}
        </Fold>
      )}
    </section>
  );
}
