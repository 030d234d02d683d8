// What the charts share: their size, their axes and the note that follows the pointer.
import { scaleLinear, type ScaleLinear } from "d3-scale";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export type Scale = ScaleLinear<number, number>;

export interface Axis {
  domain: [number, number];
  /** Up to two lines. */
  label: (value: number) => string[];
  ticks?: (count: number) => number[];
}

export interface Pointer {
  x: number;
  y: number;
}

const margin = { top: 10, right: 28, bottom: 36, left: 44 };

export function wholeTicks([low, high]: [number, number], count: number): number[] {
  return scaleLinear([low, high], [0, 1]).ticks(count).filter(Number.isInteger);
}

export function Chart(props: {
  label: string;
  height: number;
  across: Axis;
  up: Axis;
  /** The room that a label along the bottom needs. */
  tickWidth?: number;
  /** In the axes' own units. It is undefined when a mouse leaves. */
  onPoint: (pointer: Pointer | undefined) => void;
  note?: { x: number; content: ComponentChildren };
  children: (x: Scale, y: Scale) => ComponentChildren;
}): VNode {
  const { height, across, up, note } = props;
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => {
      setWidth(holder.current?.clientWidth ?? 0);
    };
    const observer = new ResizeObserver(measure);
    if (holder.current) observer.observe(holder.current);
    measure();
    return () => {
      observer.disconnect();
    };
  }, []);

  const x = scaleLinear(across.domain, [margin.left, width - margin.right]).clamp(true);
  const y = scaleLinear(up.domain, [height - margin.bottom, margin.top]);
  const count = Math.max(Math.floor((width - margin.left) / (props.tickWidth ?? 48)), 2);
  const point = (event: PointerEvent): void => {
    const { left, top } = holder.current?.getBoundingClientRect() ?? { left: 0, top: 0 };
    props.onPoint({ x: x.invert(event.clientX - left), y: y.invert(event.clientY - top) });
  };
  const leave = ({ pointerType }: PointerEvent): void => {
    if (pointerType === "mouse") props.onPoint(undefined);
  };
  const noteAt = note ? x(note.x) : 0;
  return (
    <div class="chart" ref={holder} style={{ height: `${String(height)}px` }}>
      {width > 0 && (
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={props.label}
          onPointerMove={point}
          onPointerDown={point}
          onPointerLeave={leave}
        >
          {y.ticks(4).map((tick) => (
            <g key={tick} transform={`translate(0 ${String(y(tick))})`}>
              <line class="grid" x1={margin.left} x2={width - margin.right} />
              <text x={margin.left - 6} dy="0.32em" text-anchor="end">
                {up.label(tick)}
              </text>
            </g>
          ))}
          {(across.ticks?.(count) ?? wholeTicks(across.domain, count)).map((tick) =>
            across.label(tick).map((words, line) => (
              <text
                key={`${String(tick)} ${String(line)}`}
                x={x(tick)}
                y={height - margin.bottom + 16 + 14 * line}
                text-anchor="middle"
              >
                {words}
              </text>
            )),
          )}
          {props.children(x, y)}
        </svg>
      )}
      {note && (
        <div
          class="note"
          style={
            noteAt < width / 2
              ? { left: `${String(noteAt + 12)}px` }
              : { right: `${String(width - noteAt + 12)}px` }
          }
        >
          {note.content}
        </div>
      )}
    </div>
  );
}
