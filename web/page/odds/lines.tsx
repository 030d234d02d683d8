// Figures that change from turn to turn, as lines and as a table for one turn.
import { line } from "d3-shape";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { Scrolling } from "../widgets/fold.js";
import { useSome } from "../widgets/some.js";
import { figure, percent } from "../widgets/words.js";
import { Chart, type Pointer } from "./chart.js";
import { Shift } from "./marks.js";

export interface Series {
  key: string;
  name: string;
  side?: string;
  at: (turn: number) => number | undefined;
  /** Only if it has changed. */
  before?: (turn: number) => number | undefined;
  /** Further cells for its row of the table. */
  cells?: string[];
}

export interface Calendar {
  turns: number;
  turn_times?: string[];
}

/** Past this, colours could not be told apart, and so each side has one. */
const MOST_COLOURS = 8;
const MOST_POINTS = 240;

/** Such as "2:30 PM, 1 Jul". Within one day, the date says nothing. */
export function nameOfTurn({ turn_times: times = [] }: Calendar, turn: number): string {
  const [time, date] = times[turn - 1]?.split(", ") ?? [];
  if (time === undefined) return `turn ${String(turn)}`;
  return date === undefined || (times[0]?.endsWith(date) && times.at(-1)?.endsWith(date))
    ? time
    : `${time}, ${date}`;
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
  const { calendar, lastTurn, isChance, preposition } = props;
  const [series, more] = useSome(props.series, 60);
  const [chosen, choose] = useState<number>();
  const [focus, setFocus] = useState<{ key: string; isPointed: boolean }>();
  const turn = Math.min(chosen ?? props.firstShown, lastTurn);
  const count = Math.min(lastTurn, MOST_POINTS);
  const turns = Array.from(
    { length: count },
    (_, at) => 1 + Math.round((at * (lastTurn - 1)) / Math.max(count - 1, 1)),
  );
  const show = (value: number | undefined): string =>
    value === undefined ? "–" : isChance ? percent(value) : figure(value);

  const sides = [...new Set(series.map(({ side }) => side))];
  const isCrowded = series.length > MOST_COLOURS;
  const colourOf = (each: Series): string =>
    `colour-${String((isCrowded ? sides.indexOf(each.side) : series.indexOf(each)) % MOST_COLOURS)}`;
  const hasChanges = series.some(({ before }) => before);
  const weightOf = (each: Series): string => {
    if (focus) return focus.key === each.key ? "strong" : "faint";
    if (isCrowded && hasChanges) return each.before ? "" : "faint";
    return isCrowded ? "thin" : "";
  };
  const values = isChance
    ? [1]
    : series.flatMap((each) => turns.flatMap((at) => [each.at(at) ?? 0, each.before?.(at) ?? 0]));
  const [low, high] = [
    values.reduce((a, b) => Math.min(a, b), 0),
    values.reduce((a, b) => Math.max(a, b), 0),
  ];

  const point = (pointer: Pointer | undefined): void => {
    if (!pointer) {
      setFocus(undefined);
      return;
    }
    const at = Math.min(Math.round(pointer.x), lastTurn);
    const gap = (each: Series): number => Math.abs((each.at(at) ?? Infinity) - pointer.y);
    choose(at);
    setFocus({
      key: series.reduce((best, each) => (gap(each) < gap(best) ? each : best)).key,
      isPointed: true,
    });
  };
  const pointed = focus?.isPointed ? series.find(({ key }) => key === focus.key) : undefined;
  const when = `${preposition} ${nameOfTurn(calendar, turn)}`;
  const hasTimes = (calendar.turn_times ?? []).length > 0;
  return (
    <>
      <Chart
        label={`${props.label}, turn by turn. The table below has the figures.`}
        height={230}
        tickWidth={hasTimes ? 96 : 48}
        across={{
          domain: [1, Math.max(lastTurn, 2)],
          label: (at) => (hasTimes ? nameOfTurn(calendar, at).split(", ") : [String(at)]),
        }}
        up={{
          domain: [low, high > low ? high : low + 1],
          label: (value) => [isChance ? `${figure(100 * value)}%` : figure(value)],
        }}
        onPoint={point}
        note={
          pointed && {
            x: turn,
            content: (
              <>
                <strong>{pointed.name}</strong>
                {show(pointed.at(turn))} {when}
                {pointed.before && <small>It was {show(pointed.before(turn))}.</small>}
              </>
            ),
          }
        }
      >
        {(x, y) => {
          const path = (at: Series["at"]): string =>
            line<number>(x, (each) => y(at(each) ?? 0))
              .defined((each) => at(each) !== undefined)
              .digits(1)(turns) ?? "";
          return (
            <>
              <line class="cursor" x1={x(turn)} x2={x(turn)} y1={y.range()[0]} y2={y.range()[1]} />
              {series.map((each) => (
                <g key={each.key} class={`series ${colourOf(each)} ${weightOf(each)}`}>
                  {each.before && <path class="before" d={path(each.before)} />}
                  <path d={path(each.at)} />
                  {(!isCrowded || each.key === focus?.key) && each.at(turn) !== undefined && (
                    <circle cx={x(turn)} cy={y(each.at(turn) ?? 0)} r={3.5} />
                  )}
                </g>
              ))}
            </>
          );
        }}
      </Chart>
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
      <Scrolling label={props.label}>
        <table class="figures">
          <thead>
            <tr>
              <td />
              {[when, ...(props.headings ?? [])].map((words, at) => (
                <th key={at} scope="col">
                  {words}
                </th>
              ))}
            </tr>
          </thead>
          {sides.map((side) => (
            <tbody key={side}>
              {side !== undefined &&
                sides.length > 1 &&
                !series.every((each) => each.name === each.side) && (
                  <tr class="group">
                    <th colSpan={2 + (props.headings?.length ?? 0)} scope="rowgroup">
                      {side}
                    </th>
                  </tr>
                )}
              {series
                .filter((each) => each.side === side)
                .map((each) => (
                  <tr
                    key={each.key}
                    class={each.key === focus?.key ? "focused" : undefined}
                    onPointerEnter={() => setFocus({ key: each.key, isPointed: false })}
                    onPointerLeave={({ pointerType }) => {
                      if (pointerType === "mouse") setFocus(undefined);
                    }}
                  >
                    <th scope="row">
                      <span class={`swatch ${colourOf(each)}`} />
                      {each.name}
                    </th>
                    <td class="main">
                      {each.before && (
                        <Shift now={each.at(turn)} before={each.before(turn)} isChance={isChance} />
                      )}{" "}
                      {show(each.at(turn))}
                    </td>
                    {each.cells?.map((cell, at) => (
                      <td key={at}>{cell}</td>
                    ))}
                  </tr>
                ))}
            </tbody>
          ))}
        </table>
      </Scrolling>
      {more}
    </>
  );
}
