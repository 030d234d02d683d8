// A figure that changes from turn to turn.
import { figure, percent } from "../widgets/words.js";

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

/** Such as "2:30 PM, 1 Jul". Within one day, the date says nothing. */
export function nameOfTurn({ turn_times: times = [] }: Calendar, turn: number): string {
  const [time, date] = times[turn - 1]?.split(", ") ?? [];
  if (time === undefined) return `turn ${String(turn)}`;
  return date === undefined || (times[0]?.endsWith(date) && times.at(-1)?.endsWith(date))
    ? time
    : `${time}, ${date}`;
}

export function shown(value: number | undefined, isChance: boolean): string {
  if (value === undefined) return "–";
  return isChance ? percent(value) : figure(value);
}

/** The series that a pointer is on, in a chart or in the table. */
export interface Focus {
  key: string;
  isInChart: boolean;
}
