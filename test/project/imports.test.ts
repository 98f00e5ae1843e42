import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { importFaults, SOURCE_FOLDERS } from '../../bin/tooling/import-rules.ts';
import { ROOT } from '../../bin/tooling/root.ts';
import { scratchFolder } from '../support/server.ts';

test('the import check finds each kind of fault, type imports included, and passes what points down', async () => {
  const root = scratchFolder();
  const files = {
    'engine/values/up.ts': "import type { Job } from '../system/job.ts'; export type Up = Job;",
    'engine/system/job.ts': "import '../store/store.ts'; export interface Job {}",
    'engine/store/store.ts': "import 'hono';",
    'engine/compilers/cl/parse.ts': "import '../rpg/parse.ts'; import './lex.ts';",
    'engine/compilers/cl/lex.ts': "import './missing.ts';",
    'engine/compilers/rpg/parse.ts': 'export {};',
    'engine/stray/file.ts': "import '../system/job.ts';",
  };
  for (const folder of SOURCE_FOLDERS) mkdirSync(join(root, folder));
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const faults = (await importFaults(root)).map((fault) => fault.replace(/ imports .*, but/, ':'));
  expect(faults.sort()).toEqual([
    'engine/compilers/cl/lex.ts: every import resolves',
    'engine/compilers/cl/parse.ts: languages do not import each other',
    'engine/store/store.ts: the engine knows no door',
    'engine/stray/file.ts: every folder has a layer',
    'engine/values/up.ts: imports point down',
  ]);
});
