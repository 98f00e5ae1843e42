// When a job schedule entry is next due.

import { DAY_MS, END_OF_TIME, startOfDay } from '../clock.ts';

export const FREQUENCIES = ['*ONCE', '*WEEKLY', '*MONTHLY'] as const;
/** In the order of `Date.getUTCDay`. */
export const WEEKDAYS = ['*SUN', '*MON', '*TUE', '*WED', '*THU', '*FRI', '*SAT'] as const;
export const WEEKS = ['1', '2', '3', '4', '5', '*LAST'] as const;

export interface Recurrence {
  frequency: (typeof FREQUENCIES)[number];
  /** A number is the midnight of the first date. Absent when `days` says when. */
  date?: number | '*MONTHSTR' | '*MONTHEND';
  days: (typeof WEEKDAYS)[number][];
  /** Which of a month's Mondays, say, are meant. */
  weeks: (typeof WEEKS)[number][];
  /** Milliseconds since midnight. */
  time: number;
  /** Midnights. */
  omitted: number[];
}

function dayOfMonth(midnight: number): number {
  return new Date(midnight).getUTCDate();
}

function fallsOn({ frequency, date, days, weeks }: Recurrence, midnight: number): boolean {
  const day = dayOfMonth(midnight);
  if (date === '*MONTHSTR') return day === 1;
  if (date === '*MONTHEND') return dayOfMonth(midnight + DAY_MS) === 1;
  if (date !== undefined) {
    if (frequency === '*MONTHLY') return day === dayOfMonth(date);
    return frequency === '*WEEKLY' ? (midnight - date) % (7 * DAY_MS) === 0 : midnight === date;
  }
  if (!days.includes(WEEKDAYS[new Date(midnight).getUTCDay()])) return false;
  if (frequency !== '*MONTHLY') return true;
  const isLast = dayOfMonth(midnight + 7 * DAY_MS) < day;
  return weeks.includes(WEEKS[Math.floor((day - 1) / 7)]) || (isLast && weeks.includes('*LAST'));
}

/** A fifth weekday comes at least every four months, and each omitted date can put it off once. */
const DAYS_PER_OCCURRENCE = 130;

/** The first moment later than `after`, if there is one. */
export function nextOccurrence(recurrence: Recurrence, after: number): number | undefined {
  const { date, time, omitted } = recurrence;
  const first = Math.max(startOfDay(after).getTime(), typeof date === 'number' ? date : Number.NEGATIVE_INFINITY);
  const last = Math.min(first + (omitted.length + 1) * DAYS_PER_OCCURRENCE * DAY_MS, END_OF_TIME);
  for (let midnight = first; midnight <= last; midnight += DAY_MS) {
    if (midnight + time > after && fallsOn(recurrence, midnight) && !omitted.includes(midnight)) return midnight + time;
  }
  return undefined;
}
