// A compile listing: the numbered source, with each message under its line.

import { type Diagnostic, ERROR_SEVERITY, type SourceMember } from '../../compilers/compiler.ts';

/** Lines shown on each side of a message in a shortened listing. */
const NEARBY = 2;

function numberedSource({ name, text }: SourceMember, diagnostics: Diagnostic[], shortened: boolean): string[] {
  const source = text.replace(/\n$/, '').split('\n');
  const lines = source.map((line, index) => `${String(index + 1).padStart(6)}  ${line}`.trimEnd());
  const near = new Set<number>();
  for (const { id, severity, member, line, text: message } of diagnostics) {
    if (member !== name || line === 0) continue;
    const index = Math.min(line, lines.length) - 1;
    lines[index] += `\n======> ${id} (${severity}) ${message}`;
    for (let offset = -NEARBY; offset <= NEARBY; offset++) near.add(index + offset);
  }
  if (!shortened) return [`Member ${name}`, ...lines, ''];
  return [
    `Member ${name}: of its ${lines.length} lines, only those near a message`,
    ...lines.filter((_, index) => near.has(index)),
    '',
  ];
}

export function describeDiagnostic({ id, severity, member, line, text }: Diagnostic): string {
  return `${id} (${severity}) ${member}${line === 0 ? '' : ` line ${line}`}: ${text}`;
}

/**
 * The first member is the one compiled. The others are its includes, listed only if they have a message.
 * A member of more than `maxCharacters` is shortened.
 */
export function compileListing(
  [source, ...includes]: SourceMember[],
  diagnostics: Diagnostic[],
  maxCharacters = Number.POSITIVE_INFINITY,
): string {
  const faulty = includes.filter(({ name }) => diagnostics.some(({ member }) => member === name));
  const errors = diagnostics.filter(({ severity }) => severity >= ERROR_SEVERITY).length;
  return [
    ...[source, ...faulty].flatMap((member) => numberedSource(member, diagnostics, member.text.length > maxCharacters)),
    ...diagnostics.map(describeDiagnostic),
    `Errors: ${errors}. Other messages: ${diagnostics.length - errors}.`,
    '',
  ].join('\n');
}
