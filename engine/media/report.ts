// The build report: what became of each file of a tree.

import { type Diagnostic, ERROR_SEVERITY } from '../compilers/compiler.ts';
import type { TreeMember } from './tree.ts';

export const BUILD_STATUSES = ['ok', 'partial', 'unresolved', 'failed', 'skipped'] as const;
export type BuildStatus = (typeof BUILD_STATUSES)[number];

export interface MemberReport {
  path: string;
  name: string;
  type: string;
  status: BuildStatus;
  /** The source file that holds the member, if it was stored. */
  file?: string;
  diagnostics: Diagnostic[];
}

export interface BuildReport {
  members: MemberReport[];
}

/** A missing file or copybook brings other errors with it, so it decides the status. */
function buildStatus(built: boolean, diagnostics: Diagnostic[]): BuildStatus {
  if (built) return diagnostics.some(({ unsupported }) => unsupported) ? 'partial' : 'ok';
  const errors = diagnostics.filter(({ severity }) => severity >= ERROR_SEVERITY);
  if (errors.length === 0) return 'skipped';
  return errors.some(({ missing }) => missing) ? 'unresolved' : 'failed';
}

export function isUnbuilt({ status }: MemberReport): boolean {
  return status === 'failed' || status === 'unresolved';
}

export function memberReport({ path, name, type, sourceFile, built, diagnostics }: TreeMember): MemberReport {
  const status = buildStatus(built, diagnostics.list);
  return { path, name, type, status, ...(sourceFile && { file: sourceFile }), diagnostics: diagnostics.list };
}

/** The member's status, and under it a line for each diagnostic. */
export function describeMember({ status, path, name, diagnostics }: MemberReport): string {
  const lines = diagnostics.map(({ id, severity, member, line, text }) => {
    const place = line === 0 ? '' : `${member === name ? '' : `${member} `}line ${line}: `;
    return `\n    ${place}${id} (${severity}) ${text}`;
  });
  return `${status.padEnd(11)}${path}${lines.join('')}`;
}

export function describeUnbuilt({ members }: BuildReport): string[] {
  return members.filter(isUnbuilt).map(describeMember);
}
