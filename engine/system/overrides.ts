// File overrides. Each belongs to a call level, and ends with it, or to the job.

import type { QualifiedName } from '../values/layout.ts';
import type { Frame } from './call-stack.ts';

export interface Override {
  kind: 'database' | 'printer';
  /** The library may be *LIBL or *CURLIB. */
  toFile?: QualifiedName;
  /** Shields the file from the overrides of earlier call levels. */
  secure?: boolean;
  /** Whatever else the command set, by names that it and the opener agree on. Leave out what it did not set. */
  attributes: Record<string, unknown>;
}

/** A call stack entry, or the whole job. */
export type OverrideLevel = Frame | '*JOB';

export class Overrides {
  private readonly byFrame = new WeakMap<Frame, Map<string, Override>>();
  private readonly byJob = new Map<string, Override>();

  /** Replaces the level's earlier override of the file. */
  add(file: string, override: Override, level: OverrideLevel): void {
    this.at(level).set(file, override);
  }

  /** Tells whether there was one. */
  remove(file: string, level: OverrideLevel): boolean {
    return this.at(level).delete(file);
  }

  removeAll(level: OverrideLevel): void {
    this.at(level).clear();
  }

  /**
   * The overrides in force at `frame`, merged from the newest call level to the oldest and then the job's, so that
   * the oldest has the last word. Once one redirects the file, later ones are looked up by the new name.
   */
  resolve(file: string, frame: Frame): Override | undefined {
    let merged: Override | undefined;
    for (const level of this.levelsFrom(frame)) {
      const override = level.get(merged?.toFile?.name ?? file);
      if (!override) continue;
      const inherited = merged?.kind === override.kind ? merged.attributes : {};
      merged = {
        kind: override.kind,
        toFile: override.toFile ?? merged?.toFile,
        attributes: { ...inherited, ...override.attributes },
      };
      if (override.secure) break;
    }
    return merged;
  }

  private *levelsFrom(top: Frame): Generator<Map<string, Override>> {
    for (let frame: Frame | undefined = top; frame; frame = frame.caller) {
      const level = this.byFrame.get(frame);
      if (level) yield level;
    }
    yield this.byJob;
  }

  private at(level: OverrideLevel): Map<string, Override> {
    if (level === '*JOB') return this.byJob;
    const overrides = this.byFrame.get(level) ?? new Map<string, Override>();
    this.byFrame.set(level, overrides);
    return overrides;
  }
}
