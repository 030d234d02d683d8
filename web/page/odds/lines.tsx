// Figures that change from turn to turn, as lines and as a table for one turn.
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { Scrolling } from "../widgets/fold.js";
import { useSome } from "../widgets/some.js";
import { grouped } from "./figures.js";
import { LineChart } from "./line-chart.js";
import { Shift } from "./marks.js";
import { nameOfTurn, shown, type Calendar, type Focus, type Series } from "./series.js";

/** Past this, colours could not be told apart, and so each side has one colour and one chart. */
const MOST_COLOURS = 8;
const MOST_CHARTS = 4;

/** The first colours of the style sheet. It would be confusing to draw Red in blue. */
const COLOUR_NAMES = ["Blue", "Red", "Green", "Yellow", "Purple"];

function coloursFor(names: readonly (string | undefined)[]): (number | undefined)[] {
  const own = names.map((name) => COLOUR_NAMES.indexOf(name ?? ""));
  const spare = Array.from({ length: MOST_COLOURS }, (_, at) => at).filter(
    (at) => !own.includes(at),
  );
  return own.map((colour) => (colour < 0 ? spare.shift() : colour));
}

export function Lines(props: {
  label: string;
  series: readonly Series[];
  calendar: Calendar;
  lastTurn: number;
  firstShown: number;
  isChance: boolean;
  /** "by" a turn, or "on" it. */
  preposition: string;
  headings?: string[];
}): VNode {
  const { label, calendar, lastTurn, isChance, headings = [] } = props;
  const [series, more] = useSome(props.series, 60);
  // It stays where it started, so that a change to the rules shows as a change in the figures.
  const [chosen, choose] = useState(props.firstShown);
  const [focus, setFocus] = useState<Focus>();
  const turn = Math.min(chosen, lastTurn);
  const when = `${props.preposition} ${nameOfTurn(calendar, turn)}`;
  const sides = grouped(series, ({ side }) => side);
  const isCrowded = series.length > MOST_COLOURS;
  const namesSides = sides.length > 1 && !series.every(({ name, side }) => name === side);
  const charts =
    isCrowded && namesSides && sides.length <= MOST_CHARTS
      ? sides
      : grouped(series, () => undefined);
  const colours = coloursFor(
    isCrowded ? sides.map(([side]) => side) : series.map(({ name }) => name),
  );
  const colourOf = (each: Series): string => {
    const place = isCrowded
      ? sides.findIndex(([side]) => side === each.side)
      : series.indexOf(each);
    return `colour-${String(colours[place] ?? place % MOST_COLOURS)}`;
  };
  const point = (next: Focus | undefined, at = chosen): void => {
    setFocus(next);
    choose(at);
  };
  const row = (each: Series): VNode => (
    <tr
      key={each.key}
      class={each.key === focus?.key ? "focused" : undefined}
      onPointerEnter={() => point({ key: each.key, isInChart: false })}
      onPointerLeave={({ pointerType }) => {
        if (pointerType === "mouse") point(undefined);
      }}
    >
      <th scope="row" class={`named ${colourOf(each)}`}>
        {each.name}
      </th>
      <td class="main">
        <Shift now={each.at(turn)} before={each.before?.(turn)} isChance={isChance} />{" "}
        {shown(each.at(turn), isChance)}
      </td>
      {each.cells?.map((cell, at) => (
        <td key={at}>{cell}</td>
      ))}
    </tr>
  );
  return (
    <>
      {charts.map(([side, drawn]) => (
        <div key={side}>
          {side !== undefined && (
            <p class="caption">
              <strong>{side}</strong>
            </p>
          )}
          <LineChart
            {...{ calendar, lastTurn, turn, when, isChance, isCrowded, colourOf, focus }}
            label={side ? `${label} for ${side}` : label}
            series={drawn}
            onPoint={point}
          />
        </div>
      ))}
      <label class="scrubber">
        <span>Turn {turn}</span>
        <input
          type="range"
          min={1}
          max={lastTurn}
          value={turn}
          aria-valuetext={nameOfTurn(calendar, turn)}
          onInput={(event) => choose(event.currentTarget.valueAsNumber)}
        />
      </label>
      <Scrolling label={label}>
        <table class="figures turns">
          <thead>
            <tr>
              <td />
              {[when, ...headings].map((words, at) => (
                <th key={at} scope="col">
                  {words}
                </th>
              ))}
            </tr>
          </thead>
          {sides.map(([side, ofSide]) => (
            <tbody key={side}>
              {side !== undefined && namesSides && (
                <tr class="group">
                  <th colSpan={2 + headings.length} scope="rowgroup">
                    {side}
                  </th>
                </tr>
              )}
              {ofSide.map(row)}
            </tbody>
          ))}
        </table>
      </Scrolling>
      {more}
    </>
  );
}
