// Builds a source tree into a library. Uploads, the command line, the demo and the language tests all come here.

import type { Caller } from '../system/caller.ts';
import type { Estate } from '../system/estate.ts';
import type { Job } from '../system/job.ts';
import { SYSTEM_LIBRARIES } from '../system/library-list.ts';
import { isObjectName } from '../system/names.ts';
import { Refusal } from '../system/refusal.ts';
import type { Steps } from '../system/steps.ts';
import { awaitRun, startRun } from './batch.ts';
import { Builder } from './builder.ts';
import { type BuildReport, memberReport } from './report.ts';
import { SourceKeeper } from './store-sources.ts';
import { readTree, reportClashes, type TreeFile } from './tree.ts';

/** Whom a build acts for when no request asked for it. */
export const LOCAL_CALLER: Caller = { user: 'QSECOFR', credential: 'local' };

export interface TreeRequest {
  /** Made if it does not exist. */
  lib: string;
  files: TreeFile[];
  /** False only stores the members. */
  build?: boolean;
  /** Of the files that are given as bytes; UTF-8 by default. */
  encoding?: string;
}

export function checkedName(written: string, what: string): string {
  const name = written.toUpperCase();
  if (isObjectName(name)) return name;
  const rule = 'A name has up to 10 letters, digits or $ # @ _ . and starts with a letter or $ # @.';
  throw new Refusal(400, 'bad_name', `"${written}" is not the name of a ${what}. ${rule}`);
}

/** A library that may receive sources and objects. */
export function userLibrary(written: string): string {
  const library = checkedName(written, 'library');
  if (library !== 'QTEMP' && !SYSTEM_LIBRARIES.includes(library)) return library;
  throw new Refusal(400, 'system_library', `${library} belongs to the system. Name a library of your own.`);
}

export function ensureLibrary(estate: Estate, library: string): void {
  if (!estate.objects.hasLibrary(library)) estate.objects.createLibrary(library);
}

/** Runs `work` as a job of its own, with `libl` at the front of the caller's library list. */
export async function inBuildJob(
  estate: Estate,
  caller: Caller,
  libl: string[],
  work: (job: Job) => Steps,
): Promise<void> {
  let finished = false;
  const run = startRun(estate, caller, { libl, jobName: 'BUILD' }, (job) => ({
    text: `Build into library ${libl[0]}`,
    *work(): Steps {
      yield* work(job);
      finished = true;
    },
  }));
  const { job } = await awaitRun(estate, run, { maxCharacters: 0 });
  if (!finished) throw new Refusal(409, 'build_ended', `The build stopped early. The log of job ${job} says why.`);
}

export async function buildTree(estate: Estate, caller: Caller, request: TreeRequest): Promise<BuildReport> {
  const library = userLibrary(request.lib);
  const members = readTree(request.files, request.encoding);
  ensureLibrary(estate, library);
  await inBuildJob(estate, caller, [library], function* (job: Job): Steps {
    if (request.build ?? true) yield* new Builder(job, library, members).build();
    else for (const objectType of ['*FILE', '*PGM']) reportClashes(members, objectType);
    const keeper = new SourceKeeper(estate, library);
    // Members that make objects have the first choice of source file.
    for (const member of members.toSorted((left, right) => Number(!left.objectType) - Number(!right.objectType))) {
      if (!member.clashes) keeper.keep(member);
      yield;
    }
  });
  return { members: members.map(memberReport) };
}
