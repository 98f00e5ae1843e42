/**
 * An exception raised below the job, such as bad decimal data. The job turns it into an escape message.
 * It is not an Error, because guest programs catch these in loops and a stack trace is slow to take.
 */
export class Fault {
  readonly values: readonly (string | number)[];

  /** `id` names a message in data/messages; `values` are its substitutions. */
  constructor(
    readonly id: string,
    ...values: (string | number)[]
  ) {
    this.values = values;
  }
}
