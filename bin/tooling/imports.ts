// The import-direction check of `npm run lint`.

import { importFaults } from './import-rules.ts';
import { ROOT } from './root.ts';

for (const fault of await importFaults(ROOT)) {
  console.error(fault);
  process.exitCode = 1;
}
