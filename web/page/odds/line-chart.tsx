import type { VNode } from "preact";

import { counted, figure } from "../widgets/words.js";
import { Chart, type Axis, type Pointer, type Scale } from "./chart.js";
import { nameOfTurn, shown, type Calendar, type Focus, type Series } from "./series.js";

const MOST_POINTS = 240;

/** From the first turn to the last, as evenly as whole turns allow. */
function spacedTurns(last: number, most: number): number[] {
  const count = Math.min(last, most);
  return Array.from(
    { length: count },
    (_, at) => 1 + Math.round((at * (last - 1)) / Math.max(count - 1, 1)),
  );
}

function turnAxis(calendar: Calendar, last: number): Axis {
  const domain: Axis["domain"] = [1, Math.max(last, 2)];
  if (!calendar.turn_times?.length) return { domain, label: (turn) => [String(turn)] };
  return {
    domain,
    label: (turn) => nameOfTurn(calendar, turn).split(", "),
    ticks(count) {
      const step = Math.max(Math.ceil((last - 1) / Math.ceil(count / 2)), 1);
      return Array.from({ length: Math.ceil(last / step) }, (_, at) => 1 + at * step);
    },
  };
}

function valueAxis(series: readonly Series[], turns: readonly number[]): Axis {
  const values = series.flatMap((each) =>
    turns.flatMap((turn) => [each.at(turn) ?? 0, each.before?.(turn) ?? 0]),
  );
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  return {
    domain: [low, values.reduce((a, b) => Math.max(a, b), low + 1)],
    label: (value) => [figure(value)],
  };
}

/** It breaks where a height is missing, and has no points in the middle of a level stretch. */
function pathThrough(lefts: readonly string[], heights: readonly number[]): string {
  return heights
    .map((height, at) => {
      const last = heights[at - 1] ?? NaN;
      if (Number.isNaN(height) || (height === last && height === heights[at + 1])) return "";
      return `${Number.isNaN(last) ? "M" : "L"}${lefts[at] ?? ""},${String(height)}`;
    })
    .join("");
}

const chanceAxis: Axis = { domain: [0, 1], label: (chance) => [`${figure(100 * chance)}%`] };

export function LineChart(props: {
  label: string;
  series: readonly Series[];
  calendar: Calendar;
  lastTurn: number;
  turn: number;
  /** Such as "by turn 3". */
  when: string;
  isChance: boolean;
  isCrowded: boolean;
  colourOf: (series: Series) => string;
  focus: Focus | undefined;
  onPoint: (focus: Focus | undefined, turn?: number) => void;
}): VNode {
  const { series, lastTurn, turn, isChance, isCrowded, focus } = props;
  const turns = spacedTurns(lastTurn, MOST_POINTS);
  const focused = series.find(({ key }) => key === focus?.key);
  const hasChanges = series.some(({ before }) => before);
  const weightOf = (each: Series): string => {
    if (focused) return each === focused ? "strong" : "faint";
    if (!isCrowded) return "";
    return hasChanges && !each.before ? "faint" : "thin";
  };
  const point = (pointer: Pointer | undefined): void => {
    if (!pointer) {
      props.onPoint(undefined);
      return;
    }
    const at = Math.min(Math.round(pointer.x), lastTurn);
    const gap = (each: Series): number => Math.abs((each.at(at) ?? Infinity) - pointer.y);
    const { key } = series.reduce((best, each) => (gap(each) < gap(best) ? each : best));
    props.onPoint({ key, isInChart: true }, at);
  };
  const draw = (x: Scale, y: Scale): VNode => {
    const lefts = turns.map((each) => x(each).toFixed(1));
    const paths = new Map<Series["at"], string>();
    const path = (at: Series["at"]): string => {
      const drawn =
        paths.get(at) ??
        pathThrough(
          lefts,
          turns.map((each) => Math.round(10 * y(at(each) ?? NaN)) / 10),
        );
      paths.set(at, drawn);
      return drawn;
    };
    return (
      <>
        <line class="cursor" x1={x(turn)} x2={x(turn)} y1={y.range()[0]} y2={y.range()[1]} />
        {series.map(
          (each) =>
            each.before && (
              <g key={each.key} class={`series ${props.colourOf(each)} ${weightOf(each)}`}>
                <path class="before" d={path(each.before)} />
              </g>
            ),
        )}
        {series.map((each) => (
          <g key={each.key} class={`series ${props.colourOf(each)} ${weightOf(each)}`}>
            <path d={path(each.at)} />
            {(!isCrowded || each === focused) && each.at(turn) !== undefined && (
              <circle cx={x(turn)} cy={y(each.at(turn) ?? 0)} r={3.5} />
            )}
          </g>
        ))}
      </>
    );
  };
  // Curves that lie on one another look like one.
  const alike = series.filter(
    (each) => each !== focused && focused && turns.every((at) => each.at(at) === focused.at(at)),
  ).length;
  const note = focus?.isInChart && focused && (
    <>
      <strong>
        {focused.name}
        {alike > 0 && `, and ${counted(alike, "other")}`}
      </strong>
      {shown(focused.at(turn), isChance)} {props.when}
      {focused.before && <small>It was {shown(focused.before(turn), isChance)}.</small>}
    </>
  );
  return (
    <Chart
      label={`${props.label}, turn by turn. The table below has the figures.`}
      height={isCrowded ? 190 : 230}
      across={turnAxis(props.calendar, lastTurn)}
      up={isChance ? chanceAxis : valueAxis(series, turns)}
      onPoint={point}
      note={note ? { x: turn, content: note } : undefined}
    >
      {draw}
    </Chart>
  );
}
