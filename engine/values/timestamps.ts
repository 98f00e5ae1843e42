// Timestamps as plain text, 'YYYY-MM-DD-hh.mm.ss.ffffffffffff'. All twelve fraction digits are always present, so
// that comparing strings compares times. A function gives undefined for bad input or a result out of range.

import {
  addToDate,
  type DateUnit,
  dateDifference,
  dateFromDigits,
  dateToIso,
  dayNumber,
  fromDayNumber,
} from './dates.ts';
import { fromBig, powerOfTen, rescale, type Scaled } from './decimal.ts';
import { type ByteString, fromEbcdic, toEbcdic } from './ebcdic.ts';
import {
  HIGHEST_TIME,
  SECONDS_PER_DAY,
  secondsOfDay,
  type TimeUnit,
  timeFromDigits,
  timeFromSeconds,
  timeToIso,
} from './times.ts';

export type Timestamp = string;
export type TimestampUnit = DateUnit | TimeUnit | 'microseconds';

export const MAX_FRACTION = 12;
export const LOWEST_TIMESTAMP: Timestamp = '0001-01-01-00.00.00.000000000000';
export const HIGHEST_TIMESTAMP: Timestamp = '9999-12-31-24.00.00.000000000000';

const FRACTION_START = 20;
const SEPARATED = /^(\d{4})-(\d\d)-(\d\d)-(\d\d)\.(\d\d)\.(\d\d)(?:\.(\d{1,12}))?$/;
const RUN_TOGETHER = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{0,12})$/;

/** `fraction` holds the digits after the point. */
export function makeTimestamp(date: number, time: number, fraction = ''): Timestamp {
  return `${dateToIso(date)}-${timeToIso(time)}.${fraction.padEnd(MAX_FRACTION, '0')}`;
}

export function timestampDate(timestamp: Timestamp): number {
  return Number(timestamp.slice(0, 4) + timestamp.slice(5, 7) + timestamp.slice(8, 10));
}

export function timestampTime(timestamp: Timestamp): number {
  return Number(timestamp.slice(11, 13) + timestamp.slice(14, 16) + timestamp.slice(17, 19));
}

/** The first `digits` digits of the fractional seconds, as a number. */
export function timestampFraction(timestamp: Timestamp, digits: number): number {
  return Number(timestamp.slice(FRACTION_START, FRACTION_START + digits));
}

function fromParts(parts: RegExpExecArray | null): Timestamp | undefined {
  if (!parts) return undefined;
  const date = dateFromDigits(Number(parts[1] + parts[2] + parts[3]), 'ISO');
  const time = timeFromDigits(Number(parts[4] + parts[5] + parts[6]));
  if (date === undefined || time === undefined || (time === HIGHEST_TIME && Number(parts[7]) > 0)) return undefined;
  return makeTimestamp(date, time, parts[7]);
}

/** Reads plain text with 0 to 12 fraction digits. */
export function timestampFromIso(text: string): Timestamp | undefined {
  return fromParts(SEPARATED.exec(text));
}

/** Plain text with the fraction cut to `fraction` digits. */
export function timestampToIso(timestamp: Timestamp, fraction: number): string {
  return timestamp.slice(0, fraction === 0 ? FRACTION_START - 1 : FRACTION_START + fraction);
}

/** What a field with `fraction` digits keeps of the timestamp. */
export function truncateTimestamp(timestamp: Timestamp, fraction: number): Timestamp {
  return timestamp.slice(0, FRACTION_START + fraction).padEnd(FRACTION_START + MAX_FRACTION, '0');
}

/** Takes any number of fraction digits. Without separators, the format is *ISO0. */
export function parseTimestamp(text: ByteString, separators = true): Timestamp | undefined {
  return fromParts((separators ? SEPARATED : RUN_TOGETHER).exec(fromEbcdic(text)));
}

export function formatTimestamp(timestamp: Timestamp, fraction: number, separators = true): ByteString {
  const text = timestampToIso(timestamp, fraction);
  return toEbcdic(separators ? text : text.replace(/\D/g, ''));
}

/** Reads the number yyyymmddhhmmss followed by `fraction` more digits. */
export function timestampFromDigits(digits: Scaled, fraction: number): Timestamp | undefined {
  const text = digits.toString().padStart(14 + fraction, '0');
  return text.length === 14 + fraction ? fromParts(RUN_TOGETHER.exec(text)) : undefined;
}

export function timestampToDigits(timestamp: Timestamp, fraction: number): Scaled {
  return fromBig(BigInt(timestampToIso(timestamp, fraction).replace(/\D/g, '')));
}

const SECOND = 10n ** BigInt(MAX_FRACTION);
const DAY = BigInt(SECONDS_PER_DAY) * SECOND;
const PICOSECONDS = {
  days: DAY,
  hours: 3600n * SECOND,
  minutes: 60n * SECOND,
  seconds: SECOND,
  microseconds: 1000000n,
};

function picoseconds(timestamp: Timestamp): bigint {
  const seconds = dayNumber(timestampDate(timestamp)) * SECONDS_PER_DAY + secondsOfDay(timestampTime(timestamp));
  return BigInt(seconds) * SECOND + BigInt(timestampFraction(timestamp, MAX_FRACTION));
}

/** `amount` has `scale` decimal places, which count only for the units below a day. */
export function addToTimestamp(
  timestamp: Timestamp,
  amount: Scaled,
  unit: TimestampUnit,
  scale = 0,
): Timestamp | undefined {
  if (unit === 'years' || unit === 'months' || unit === 'days') {
    const date = addToDate(timestampDate(timestamp), Number(rescale(amount, scale, 0)), unit);
    return date === undefined ? undefined : dateToIso(date) + timestamp.slice(10);
  }
  const total = picoseconds(timestamp) + (BigInt(amount) * PICOSECONDS[unit]) / BigInt(powerOfTen(scale));
  const date = fromDayNumber(Number(total / DAY));
  if (date === undefined) return undefined;
  const time = timeFromSeconds(Number((total % DAY) / SECOND));
  return makeTimestamp(date, time, String(total % SECOND).padStart(MAX_FRACTION, '0'));
}

/** Units from `earlier` to `later`, cut to `scale` decimal places. Months and years are always whole. */
export function timestampDifference(later: Timestamp, earlier: Timestamp, unit: TimestampUnit, scale = 0): Scaled {
  if (unit === 'years' || unit === 'months') {
    const [laterTime, earlierTime] = [later.slice(11), earlier.slice(11)];
    const timeOrder = Number(laterTime > earlierTime) - Number(laterTime < earlierTime);
    return rescale(dateDifference(timestampDate(later), timestampDate(earlier), unit, timeOrder), 0, scale);
  }
  return fromBig(((picoseconds(later) - picoseconds(earlier)) * BigInt(powerOfTen(scale))) / PICOSECONDS[unit]);
}
