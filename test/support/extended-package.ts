// A built copy of the package with one more file of routes, added as a developer would add it.

import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from '../../bin/tooling/bundle.ts';
import { SOURCE_FOLDERS } from '../../bin/tooling/import-rules.ts';
import { ROOT } from '../../bin/tooling/root.ts';
import { scratchFolder } from './server.ts';

/** `file` is relative to the checkout, and exports `addedRoutes`. Gives the root of the copy. */
export async function extendedPackage(file: string) {
  const root = scratchFolder();
  for (const name of [...SOURCE_FOLDERS, 'data', 'package.json', 'tsconfig.json', file]) {
    cpSync(join(ROOT, name), join(root, name), { recursive: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  const registry = join(root, 'routes/registry.ts');
  const extended = readFileSync(registry, 'utf8')
    .replace(/\];\s*$/, ', ...addedRoutes];')
    .replace(/,\s*,/, ',');
  writeFileSync(registry, `import { addedRoutes } from '../${file}';\n${extended}`);
  await bundle(root);
  return root;
}
