// Damaged and oversized sources must give diagnostics: never a crash, and never code that does not load.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emitModule } from '../../engine/compilers/backend/emit.ts';
import { link } from '../../engine/runtime/link.ts';
import { compile } from './run.ts';

const FOLDER = join(import.meta.dirname, '../languages/rpg');
const SAMPLES = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.RPGLE'))
  .sort()
  .map((path) => readFileSync(join(FOLDER, path), 'utf8').match(/[%*]?[\w-]+|'[^'\n]*'|\s+|./gs));

/** Replaces a word with another from the same source, in the same columns if it fits, or drops it. */
function mutate(words, [where, from, drop]) {
  const at = where % words.length;
  const replacement = drop ? '' : words[from % words.length];
  return /\n/.test(words[at]) ? words : words.with(at, replacement.padEnd(words[at].length));
}

test('mutated sources compile or give an error with its line', () => {
  const mutation = fc.tuple(
    fc.nat(),
    fc.nat(),
    fc.integer({ min: 0, max: 4 }).map((pick) => pick === 0),
  );
  const property = fc.property(
    fc.constantFrom(...SAMPLES),
    fc.array(mutation, { minLength: 1, maxLength: 3 }),
    (words, mutations) => {
      const text = mutations.reduce(mutate, words).join('');
      const { module, diagnostics } = compile(text);
      if (module) expect(link(emitModule(module))).toBeTypeOf('function');
      else expect(diagnostics.some(({ severity, line }) => severity >= 20 && line >= 1)).toBe(true);
    },
  );
  fc.assert(property, { seed: 400, numRuns: 1000 });
});

test.each([
  ['parentheses', `x = ${'('.repeat(20_000)}1${')'.repeat(20_000)};`, 'RNF0640'],
  ['signs', `x = ${'- '.repeat(20_000)}1;`, 'RNF0640'],
  ['groups', 'if x > 0;\n'.repeat(20_000), 'RNF0640'],
  ['operators', `x = ${'1 + '.repeat(20_000)}1;`, 'SFX2010'],
  ['storage', Array.from({ length: 20 }, (_, index) => `dcl-s a${index} char(16000000);`).join('\n'), 'SFX2010'],
])('too many %s are refused', (_, body, id) => {
  const { diagnostics } = compile(`**FREE\ndcl-s x int(10);\n${body}\nreturn;`);
  expect(diagnostics.map((diagnostic) => diagnostic.id)).toContain(id);
});
