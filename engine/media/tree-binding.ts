// Binds the compiled members of a tree. A tree does not say how, so each import goes to its one exporter.

import { APIS } from '../commands/api-list.ts';
import { type Bound, bind, type Exporter, exporterNamed, exportsOf } from '../commands/creation/binder.ts';
import { exportingAll, readBinderSource } from '../commands/creation/binder-source.ts';
import { BUILD } from '../commands/creation/messages.ts';
import {
  type BoundObject,
  type CompiledModule,
  type ExportList,
  installObject,
} from '../commands/creation/programs.ts';
import type { TreeMember } from './tree.ts';
import { type BuildSite, TreeEnvironment } from './tree-environment.ts';

/** What a member will become, and the modules that go into it. */
interface Plan {
  member: TreeMember;
  modules: CompiledModule[];
  /** Set for a service program. */
  exports?: ExportList;
}

export class TreeBinder {
  private readonly exporters = new Map<string, [Plan, Exporter][]>();
  private installed: Exporter[] | undefined = undefined;

  constructor(
    private readonly site: BuildSite,
    private readonly compiled: Map<TreeMember, CompiledModule>,
  ) {}

  /**
   * Binder source makes a service program of the modules that export its symbols. Any other module with no main
   * procedure makes one by itself, and a module with a main procedure makes a program.
   */
  bindAll(binderSources: TreeMember[]): void {
    const declared = binderSources.flatMap((member) => this.planService(member));
    const taken = new Set(declared.flatMap(({ modules }) => modules));
    const plans = [...declared];
    for (const [member, module] of this.compiled) {
      const { hasEntry, exports } = module.generated.linkage;
      if (!hasEntry) this.install(member, '*MODULE', { modules: [module], services: [] });
      if (!taken.has(module))
        plans.push({ member, modules: [module], exports: hasEntry ? undefined : exportingAll(exports) });
    }
    for (const plan of plans) this.offer(plan);
    const bindings = plans.map((plan): [Plan, Bound] => [plan, this.bindPlan(plan)]);
    this.failDependents(bindings);
    for (const [{ member, exports, modules }, bound] of bindings) {
      member.built = false;
      if (member.diagnostics.failed) continue;
      const { activationGroup = bound.services.length > 0 ? 'QILE' : undefined } = modules[0].generated.linkage;
      this.install(member, exports ? '*SRVPGM' : '*PGM', {
        ...bound,
        exports,
        activationGroup: exports ? '*CALLER' : activationGroup,
      });
    }
    for (const [member, module] of this.compiled) this.reportMissingApis(member, module);
  }

  private install(member: TreeMember, type: '*PGM' | '*SRVPGM' | '*MODULE', object: BoundObject): void {
    const { job, library } = this.site;
    installObject(job.estate, { library, name: member.name, type, text: member.parts.text }, object, job);
    member.built = true;
  }

  private planService(member: TreeMember): Plan[] {
    const source = { name: member.name, text: member.text ?? '' };
    const exports = readBinderSource(source, new TreeEnvironment(this.site, member), member.diagnostics);
    const modules = new Set<CompiledModule>();
    for (const symbol of exports?.symbols ?? []) {
      const candidates = [...this.compiled].filter(([, module]) => exportsOf({ module }).includes(symbol));
      const [, module] =
        candidates.find(([other]) => other.name === member.name) ?? (candidates.length === 1 ? candidates[0] : []);
      if (module) modules.add(module);
      else member.report(candidates.length === 0 ? BUILD.unresolvedImport : BUILD.ambiguousImport, symbol);
    }
    return member.diagnostics.failed || modules.size === 0 ? [] : [{ member, exports, modules: [...modules] }];
  }

  private offer(plan: Plan): void {
    const { member, exports, modules } = plan;
    const service = { library: this.site.library, name: member.name };
    const exporter = exports ? { service, exports } : { module: modules[0] };
    for (const symbol of exportsOf(exporter))
      this.exporters.set(symbol, [...(this.exporters.get(symbol) ?? []), [plan, exporter]]);
  }

  /** The service programs of earlier builds into the library, for a tree that holds only what changed. */
  private fromLibrary(symbol: string): Exporter[] {
    const { job, library } = this.site;
    this.installed ??= job.estate.objects
      .list(library)
      .flatMap(({ name, type }) => (type === '*SRVPGM' && exporterNamed(job, { library, name, type })) || []);
    return this.installed.filter((exporter) => exportsOf(exporter).includes(symbol));
  }

  private bindPlan({ member, modules }: Plan): Bound {
    const bound = bind(modules, (symbol) => {
      const offered = this.exporters.get(symbol) ?? [];
      const services = offered.filter(([, exporter]) => 'service' in exporter);
      const all = services.length > 0 ? services : offered;
      const near = all.filter(([other]) => other.member.parts.folder === member.parts.folder);
      const candidates =
        all.length === 0 ? this.fromLibrary(symbol) : (near.length > 0 ? near : all).map(([, exporter]) => exporter);
      if (candidates.length > 1) member.report(BUILD.ambiguousImport, symbol);
      return candidates[0];
    });
    for (const { name, at } of bound.lacking) member.diagnostics.report(BUILD.missingApi, at, name);
    for (const { name, at } of bound.unresolved) member.diagnostics.report(BUILD.unresolvedImport, at, name);
    return bound;
  }

  /** What is bound to a service program that will not be made cannot be made either. */
  private failDependents(bindings: [Plan, Bound][]): void {
    const failed = bindings
      .filter(([{ member, exports }]) => exports && member.diagnostics.failed)
      .map(([{ member }]) => member);
    for (const { name } of failed) {
      for (const [{ member, exports }, { services }] of bindings) {
        if (member.diagnostics.failed || !services.some((service) => service.name === name)) continue;
        member.report(BUILD.unboundService, name);
        if (exports) failed.push(member);
      }
    }
  }

  /** Names that start with Q are IBM's. */
  private reportMissingApis(member: TreeMember, { generated }: CompiledModule): void {
    const { job } = this.site;
    for (const { name, at } of member.built ? generated.calls : []) {
      const known = APIS.some((api) => api.name === name) || job.estate.objects.find(name, '*PGM', '*LIBL', job);
      const reported = member.diagnostics.list.some(({ unsupported }) => unsupported === name);
      if (name.startsWith('Q') && !known && !reported) member.diagnostics.report(BUILD.missingApi, at, name);
    }
  }
}
