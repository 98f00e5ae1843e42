// The child process that holds one estate and runs the handlers of the routes that act on it.

import { existsSync, renameSync, rmSync } from 'node:fs';
import { loadDemo } from '../engine/media/demo.ts';
import type { Estate } from '../engine/system/estate.ts';
import { serveFrontProcess } from '../engine/workspaces/child-side.ts';
import type { Order } from '../engine/workspaces/protocol.ts';
import { ROUTES } from '../routes/registry.ts';
import { openEstate } from './open-estate.ts';
import { DEMO_FOLDER } from './paths.ts';

const routes = new Map(ROUTES.filter((route) => route.runs === 'estate').map((route) => [route.name, route]));
let estate: Estate | undefined;

/** Built under another name and then renamed, so that a start cut short never leaves half a demo. */
async function createWithDemo(path: string): Promise<void> {
  const draft = `${path}.new`;
  for (const leftover of [draft, `${draft}-wal`, `${draft}-shm`]) rmSync(leftover, { force: true });
  const fresh = openEstate(draft);
  await loadDemo(fresh, DEMO_FOLDER);
  fresh.close();
  renameSync(draft, path);
}

async function carryOut(order: Order): Promise<string> {
  if ('open' in order) {
    const { path, demo } = order.open;
    if (demo && !existsSync(path)) await createWithDemo(path);
    estate = openEstate(path);
    return '{}';
  }
  const route = routes.get(order.route);
  if (!route || !estate) throw new Error(`This process cannot run ${order.route}.`);
  try {
    return JSON.stringify(await route.handler(JSON.parse(order.input), { estate, caller: order.caller }));
  } finally {
    // No reply reports a change that a crash could still undo. A call that failed may have made changes too.
    if (route.effect !== 'read') await estate.driver.commit();
  }
}

serveFrontProcess(carryOut, () => estate?.close());
