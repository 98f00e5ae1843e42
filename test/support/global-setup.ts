// Runs once before the tests.

import { rmSync } from 'node:fs';
import { bundle } from '../../bin/tooling/bundle.ts';
import { ROOT } from '../../bin/tooling/root.ts';
import { scratchFolder } from './server.ts';

export default async function setup() {
  // Tests that go through the executables must never meet a stale bundle.
  await bundle(ROOT);
  // Whatever a test leaves in the temporary folder goes with the run, even if the test fails.
  const scratch = scratchFolder();
  process.env.TMPDIR = scratch;
  return () => rmSync(scratch, { recursive: true, force: true });
}
