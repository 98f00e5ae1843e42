// What one job may produce and what an estate keeps. docs/jobs.md states these.

export const LIMITS = {
  jobLogMessages: 100_000,
  jobLogCharacters: 16_000_000,
  displayLines: 100_000,
  displayCharacters: 16_000_000,
  standInCharacters: 16_000_000,
  spoolCharacters: 200_000_000,
  spooledFiles: 9_999,
  openLists: 1_000,
  sortBytes: 64_000_000,
  /** Of all the user spaces that are in memory: those in QTEMP, and those that a job has a pointer to. */
  userSpaceBytes: 512_000_000,
  /** Those that wait on a job queue count too. */
  activeJobs: 2_000,
  scheduleEntries: 10_000,
  /** An ended job is kept, with its log, spooled files and run records, until this many newer ones have started. */
  retainedJobs: 1_000,
  /** On a named message queue, beyond which the oldest are dropped. */
  queuedMessages: 10_000,
  /** A caller's context ends after this long without a call. */
  contextIdleMs: 30 * 60_000,
};
