// Makes the objects of a tree: its files in the order in which they need each other, then its programs and rows.

import { BUILD } from '../commands/creation/messages.ts';
import { type Compilation, type CompiledModule, compileModule } from '../commands/creation/programs.ts';
import { compileDds } from '../compilers/dds/compile.ts';
import { NOT_IMPLEMENTED } from '../compilers/diagnostics.ts';
import type { Job } from '../system/job.ts';
import { catalogMessage } from '../system/message-catalog.ts';
import { Refusal } from '../system/refusal.ts';
import { findSourceFile } from '../system/source-members.ts';
import type { Steps } from '../system/steps.ts';
import { Fault } from '../values/fault.ts';
import { IncludeIndex } from './includes.ts';
import { TREE_LIMITS } from './limits.ts';
import { ROWS_TYPE } from './member-names.ts';
import { loadRecords } from './records.ts';
import { recordCount, replaceFile } from './replace-file.ts';
import { parseRows } from './rows-file.ts';
import { reportClashes, type TreeMember } from './tree.ts';
import { TreeBinder } from './tree-binding.ts';
import { buildCommand } from './tree-commands.ts';
import { type BuildSite, TreeEnvironment } from './tree-environment.ts';

/** Puts a refusal of the engine's on the member that caused it, so that the rest of the build goes on. */
function reportRefusal(member: TreeMember, thrown: unknown): void {
  if (thrown instanceof Fault) member.report(BUILD.notCreated, catalogMessage(thrown.id, thrown.values).text);
  else if (thrown instanceof Refusal) member.report(BUILD.notCreated, thrown.message);
  else throw thrown;
}

export class Builder {
  private readonly site: BuildSite;
  private readonly started = new Set<TreeMember>();

  constructor(
    job: Job,
    library: string,
    private readonly members: TreeMember[],
    sourceLibrary = library,
  ) {
    const files = new Map(members.filter(({ objectType }) => objectType === '*FILE').map((file) => [file.name, file]));
    const { estate } = job;
    const sourceFiles = estate.objects
      .list(sourceLibrary)
      .filter((object) => object.type === '*FILE' && findSourceFile(estate, object));
    this.site = { job, library, sourceFiles, files, includes: new IncludeIndex(members) };
  }

  /** Yields after each member, so that other jobs and calls get their turns. */
  *build(): Steps {
    const { members } = this;
    reportClashes(members, '*FILE');
    for (const member of members) yield* this.buildFile(member, 0);
    reportClashes(members, '*CMD');
    for (const member of members) {
      if (member.objectType !== '*CMD' || member.text === undefined || member.diagnostics.failed) continue;
      buildCommand(this.site, member, members);
      yield;
    }
    yield* this.buildPrograms();
    for (const member of members) {
      const { kind, copybook, text } = member;
      if (kind?.makes === 'unsupported' && !copybook && text !== undefined)
        member.report(NOT_IMPLEMENTED, kind.language);
    }
    // Decided before any load, so that several files of rows can fill one empty file.
    const rows = members.filter((member) => member.type === ROWS_TYPE && this.takesRows(member));
    for (const member of rows) {
      this.loadRows(member);
      yield;
    }
  }

  private *buildFile(member: TreeMember, depth: number): Steps {
    const { kind, name, text } = member;
    if (kind?.makes !== 'file' || text === undefined || member.diagnostics.failed || this.started.has(member)) return;
    this.started.add(member);
    const environment = new TreeEnvironment(this.site, member);
    // A first compilation finds out which files it needs.
    let compiled = compileDds(kind.dds, { name, text }, environment);
    const needed = [...environment.wanted].filter((file) => !this.started.has(file));
    if (needed.length > 0 && depth < TREE_LIMITS.referenceDepth) {
      for (const file of needed) yield* this.buildFile(file, depth + 1);
      compiled = compileDds(kind.dds, { name, text }, environment);
    }
    member.diagnostics.list.push(...compiled.diagnostics);
    const { description } = compiled;
    const { job, library, files } = this.site;
    if (!description) this.explainMissing(member, environment);
    else {
      try {
        const obstacle = yield* replaceFile(
          job,
          { library, name, description, text: member.parts.text },
          (file) => file.library === library && files.get(file.name)?.type === 'LF',
        );
        if (obstacle) member.report(...obstacle);
        else member.built = true;
      } catch (thrown) {
        reportRefusal(member, thrown);
      }
    }
    yield;
  }

  /** Nothing is installed until all are compiled, because only then is it known which members are copybooks. */
  private *buildPrograms(): Steps {
    const { job } = this.site;
    const compiled = new Map<TreeMember, [Compilation, TreeEnvironment]>();
    for (const member of this.members) {
      const { kind, name, type, text } = member;
      if (kind?.makes !== 'program' || text === undefined || member.copybook || member.diagnostics.failed) continue;
      const environment = new TreeEnvironment(this.site, member);
      const compilation = compileModule(job.estate, { type, source: { name, text }, options: {} }, environment);
      compiled.set(member, [compilation, environment]);
      member.copybook ||= compilation.onlyDeclares === true && !member.parts.markedProgram;
      for (const copied of environment.copied) copied.copybook ||= copied !== member && !copied.parts.markedProgram;
      yield;
    }
    reportClashes(this.members, '*PGM');
    reportClashes(this.members, '*SRVPGM');
    const modules = new Map<TreeMember, CompiledModule>();
    for (const [member, [{ definition, diagnostics, generated }, environment]] of compiled) {
      if (member.copybook || member.diagnostics.failed) continue;
      member.diagnostics.list.push(...diagnostics);
      member.includes = definition.includes.map(([, include]) => include);
      if (generated) modules.set(member, { definition, generated });
      else this.explainMissing(member, environment);
    }
    const binderSources = this.members.filter(
      ({ objectType, text, diagnostics }) => objectType === '*SRVPGM' && text !== undefined && !diagnostics.failed,
    );
    new TreeBinder(this.site, modules).bindAll(binderSources);
  }

  private explainMissing(member: TreeMember, { wanted, rivals }: TreeEnvironment): void {
    for (const [written, members] of rivals)
      member.report(BUILD.ambiguousCopy, written, members.map(({ path }) => path).join(', '));
    for (const file of wanted) if (!file.built) member.report(BUILD.notBuilt, file.name, file.path);
  }

  private takesRows(member: TreeMember): boolean {
    const { job, library, files } = this.site;
    const file = job.estate.objects.find(member.name, '*FILE', library);
    if (member.text === undefined) return false;
    if (!file || files.get(member.name)?.built === false) member.report(BUILD.rowsFileMissing, member.name);
    else if (recordCount(job, file) > 0) member.report(BUILD.rowsKept, member.name);
    else return true;
    return false;
  }

  private loadRows(member: TreeMember): void {
    const { job, library } = this.site;
    try {
      loadRecords(job.estate, { lib: library, file: member.name, rows: parseRows(member.text ?? '') });
      member.built = true;
    } catch (thrown) {
      reportRefusal(member, thrown);
    }
  }
}
