// `npm run build`.

import { bundle } from './bundle.ts';
import { ROOT } from './root.ts';

await bundle(ROOT);
