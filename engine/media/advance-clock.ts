// Moving a workspace's clock on request.

import { END_OF_TIME, MovableClock, pinnedClock, timeText } from '../system/clock.ts';
import type { Estate } from '../system/estate.ts';
import { invalidArgument, Refusal } from '../system/refusal.ts';

export async function advanceClock(
  { clock, stepper }: Estate,
  { seconds, to }: { seconds?: number; to?: string },
): Promise<{ now: string; idle: boolean }> {
  if (!(clock instanceof MovableClock)) throw new Refusal(409, 'bad_clock', "Only a workspace's clock can be moved.");
  if ((seconds === undefined) === (to === undefined)) {
    throw invalidArgument('Give exactly one of `seconds` and `to`.');
  }
  const now = clock.now();
  const target =
    to === undefined
      ? now + Math.round((seconds ?? 0) * 1000)
      : pinnedClock(to, { now: () => now, pinned: true }).now();
  if (target < now || target > END_OF_TIME) {
    throw new Refusal(
      400,
      'bad_clock',
      `The clock is at ${timeText(now)}. It moves only forward, up to the year 9999.`,
    );
  }
  const idle = await stepper.advance(clock, target - now);
  return { now: timeText(clock.now()), idle };
}
