// Each API is declared once, with typed parameters from parameters.ts, and listed in ../api-list.ts.

import type { CommandBody } from '../../system/commands/definition.ts';
import { CommandGap } from '../../system/commands/syntax.ts';
import type { Job } from '../../system/job.ts';
import { catalogMessage } from '../../system/message-catalog.ts';
import { Escape, type MessageContent } from '../../system/messages.ts';
import type { Program } from '../../system/programs.ts';
import type { Steps } from '../../system/steps.ts';
import { Fault } from '../../values/fault.ts';
import type { Arguments } from '../../values/storage.ts';
import { ErrorCode } from './error-code.ts';
import { type ApiParameter, Area, ERROR_CODE } from './parameters.ts';

type ApiParameters = Record<string, ApiParameter<unknown>>;

export type ApiValues<Declared extends ApiParameters> = {
  [Name in keyof Declared]: Declared[Name] extends ApiParameter<infer Value> ? Value : never;
};

interface ApiDeclaration<Required extends ApiParameters, Optional extends ApiParameters> {
  name: string;
  /** One sentence for the reference. */
  summary: string;
  parameters: Required;
  optional?: Optional;
  /** How many parameters each optional group has. Absent: there is one group. */
  groups?: number[];
  /** How many parameters IBM's API takes at most, if it has groups that this one refuses by name. */
  longest?: number;
  /** Runs with the caller in `job.frame`. To fail, throw a Fault or an ApiFailure; to refuse, a CommandGap. */
  run: CommandBody<ApiValues<Required> & Partial<ApiValues<Optional>>>;
}

export interface Api extends Program {
  summary: string;
  /** The numbers of parameters that it can be called with. */
  counts: number[];
  formats: string[];
}

/** An error whose message is already made. Like a Fault, it goes where the error code parameter says. */
export class ApiFailure {
  constructor(readonly message: MessageContent) {}
}

const API_FUEL = 500;

/** A parameter that leads outside the caller's storage is the caller's fault, and has a message of its own. */
function failureOf(thrown: unknown): MessageContent {
  if (thrown instanceof ApiFailure) return thrown.message;
  if (!(thrown instanceof Fault)) throw thrown;
  const isAddressing = ['MCH0601', 'MCH3402', 'MCH3601'].includes(thrown.id);
  return isAddressing ? catalogMessage('CPF24B4', []) : catalogMessage(thrown.id, thrown.values);
}

export function defineApi<Required extends ApiParameters, Optional extends ApiParameters = Record<never, never>>(
  declaration: ApiDeclaration<Required, Optional>,
): Api {
  const { name, summary, longest = 0 } = declaration;
  const entries = Object.entries<ApiParameter<unknown>>({ ...declaration.parameters, ...declaration.optional });
  const required = Object.keys(declaration.parameters).length;
  const counts = [required];
  for (const size of declaration.groups ?? [entries.length - required]) {
    if (size > 0) counts.push(counts[counts.length - 1] + size);
  }
  const errorIndex = entries.findIndex(([, parameter]) => parameter === ERROR_CODE);

  function readValues(given: Arguments): Parameters<typeof declaration.run>[1] {
    if (given.length > entries.length && given.length <= longest) {
      throw new CommandGap(`parameter ${entries.length + 1}`);
    }
    if (!counts.includes(given.length)) throw new Fault('CPF3C36', given.length);
    const values: Record<string, unknown> = {};
    given.forEach((pointer, index) => {
      const [key, parameter] = entries[index];
      if (pointer) values[key] = parameter.read(new Area(pointer));
      else if (index < required && index !== errorIndex) throw new Fault('CPF24B4');
    });
    return values as Parameters<typeof declaration.run>[1];
  }

  function* call(job: Job, given: Arguments): Steps {
    // An API acts at its caller's level, as a command does, so that overrides and messages outlast the call.
    const frame = job.frame.caller ?? job.frame;
    const outer = frame.command;
    job.frame = frame;
    frame.command = name;
    job.fuel -= API_FUEL;
    let errorCode: ErrorCode | undefined;
    try {
      const pointer = given[errorIndex];
      errorCode = pointer ? ErrorCode.open(new Area(pointer)) : undefined;
      const steps = declaration.run(job, readValues(given));
      if (steps) yield* steps;
    } catch (thrown) {
      if (thrown instanceof CommandGap) throw job.unsupported(`${name} ${thrown.what}`);
      const failure = failureOf(thrown);
      if (!errorCode) throw new Escape(job.post(failure, 'ESCAPE', frame), frame);
      errorCode.report(failure);
    } finally {
      frame.command = outer;
    }
  }

  return {
    library: 'QSYS',
    name,
    summary,
    counts,
    formats: entries.flatMap(([, { formats = [] }]) => formats),
    parameters: entries.map(([key, { type }], index) => ({
      name: key.toUpperCase(),
      type,
      optional: index >= required,
    })),
    activate: (job) => (given) => call(job, given),
  };
}
