// What CHGJOB changes and a submitted job inherits.

export interface JobAttributes {
  dateFormat: 'MDY' | 'DMY' | 'YMD' | 'JUL';
  dateSeparator: string;
  timeSeparator: string;
  /** LOGCLPGM: whether the commands of CL programs go to the job log. */
  logCommands: boolean;
  /** Whether an inquiry message gets its default reply or waits for one. */
  inquiries: 'default' | 'wait';
  /** How long to wait for an object lock. */
  defaultWaitSeconds: number;
}

export const DEFAULT_ATTRIBUTES: JobAttributes = {
  dateFormat: 'MDY',
  dateSeparator: '/',
  timeSeparator: ':',
  logCommands: false,
  inquiries: 'default',
  defaultWaitSeconds: 30,
};
