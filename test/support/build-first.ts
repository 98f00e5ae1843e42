// Tests that go through the executables must never meet a stale bundle.

import { fileURLToPath } from 'node:url';
import { bundle } from '../../bin/tooling/bundle.ts';

export default () => bundle(fileURLToPath(new URL('../..', import.meta.url)));
