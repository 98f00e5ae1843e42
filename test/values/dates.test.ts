import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as dates from '../../engine/values/dates.ts';
import { fromEbcdic, toEbcdic } from '../../engine/values/ebcdic.ts';
import * as times from '../../engine/values/times.ts';
import * as stamps from '../../engine/values/timestamps.ts';

test.each([
  ['ISO', '2024-12-31'],
  ['JIS', '2024-12-31'],
  ['USA', '12/31/2024'],
  ['EUR', '31.12.2024'],
  ['MDY', '12/31/24'],
  ['DMY', '31/12/24'],
  ['YMD', '24/12/31'],
  ['JUL', '24/366'],
  ['CYMD', '124/12/31'],
  ['CMDY', '112/31/24'],
  ['CDMY', '131/12/24'],
  ['LONGJUL', '2024/366'],
])('the date format %s, with and without separators', (format, text) => {
  for (const [type, written] of [
    [dates.dateType(format), text],
    [dates.dateType(format, ''), text.replace(/\D/g, '')],
  ]) {
    expect(fromEbcdic(dates.formatDate(20241231, type))).toBe(written);
    expect(dates.parseDate(toEbcdic(written), type)).toBe(20241231);
  }
});

test('two-digit years lie from 1940 to 2039', () => {
  expect(dates.dateFromDigits(10140, 'MDY')).toBe(19400101);
  expect(dates.dateFromDigits(123139, 'MDY')).toBe(20391231);
  expect(dates.dateToDigits(20400101, 'MDY')).toBeUndefined();
  expect(dates.dateToDigits(28991231, 'CYMD')).toBe(9991231);
});

test('a date that does not exist is refused', () => {
  for (const text of ['1900-02-29', '0000-01-01', '2024-13-01', '2024/01/01', '2024-01-0A', '2024-1-1', '          ']) {
    expect(dates.parseDate(toEbcdic(text), dates.dateType('ISO'))).toBeUndefined();
  }
  for (const digits of [23366, 23000, -1, 123001]) expect(dates.dateFromDigits(digits, 'JUL')).toBeUndefined();
});

test("day numbers agree with JavaScript's calendar", () => {
  const property = fc.property(fc.integer({ min: 1, max: 3652059 }), (days) => {
    const date = dates.dateFromIso(new Date((days - 719163) * 86400000).toISOString().slice(0, 10));
    return dates.fromDayNumber(days) === date && dates.dayNumber(date) === days;
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('months clamp, limits hold and differences drop the remainder', () => {
  expect(dates.addToDate(20260331, -1, 'months')).toBe(20260228);
  expect(dates.addToDate(20000229, 1, 'years')).toBe(20010228);
  expect(dates.addToDate(99991231, 1, 'days')).toBeUndefined();
  expect(dates.addToDate(10101, -1, 'months')).toBeUndefined();
  const units = ['days', 'months', 'years'];
  expect(units.map((unit) => dates.dateDifference(20260331, 20250115, unit))).toEqual([440, 14, 1]);
  expect(units.map((unit) => dates.dateDifference(20250116, 20260115, unit))).toEqual([-364, -11, 0]);
});

test.each([
  [0, '00:00 AM'],
  [100, '12:01 AM'],
  [115900, '11:59 AM'],
  [120000, '12:00 PM'],
  [130500, '01:05 PM'],
  [240000, '12:00 AM'],
])('the time %d in *USA', (time, text) => {
  expect(fromEbcdic(times.formatTime(time, times.timeType('USA')))).toBe(text);
  expect(times.parseTime(toEbcdic(text), times.timeType('USA'))).toBe(time);
});

test('times wrap round midnight', () => {
  expect(times.addToTime(233000, 1, 'hours')).toBe(3000);
  expect(times.addToTime(0, -1, 'seconds')).toBe(235959);
  expect(times.timeDifference(100000, 112959, 'minutes')).toBe(-89);
  expect(times.parseTime(toEbcdic('24.00.01'), times.timeType('ISO'))).toBeUndefined();
});

test('timestamp arithmetic carries into the date', () => {
  const start = stamps.timestampFromIso('2023-12-31-23.59.59.999');
  const later = stamps.addToTimestamp(start, 1500, 'microseconds');
  expect(later).toBe('2024-01-01-00.00.00.000500000000');
  expect(stamps.addToTimestamp(later, -15, 'seconds', 4)).toBe(start);
  expect(stamps.timestampDifference(later, start, 'seconds', 4)).toBe(15);
  expect(stamps.timestampDifference(stamps.timestampFromIso('2024-01-31-23.00.00'), start, 'months')).toBe(0);
  expect(stamps.addToTimestamp(stamps.LOWEST_TIMESTAMP, -1, 'microseconds')).toBeUndefined();
  expect(fromEbcdic(stamps.formatTimestamp(start, 6, false))).toBe('20231231235959999000');
  expect(stamps.timestampFromDigits(20231231235959999000n, 6)).toBe(start);
  expect(stamps.timestampFromIso('2023-12-31-24.00.00.1')).toBeUndefined();
});
