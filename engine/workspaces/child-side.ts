// The child's half of supervision: it answers the front process and does not outlive it.

import { Worker } from 'node:worker_threads';
import { asRefusal, type ChildReply, type ChildRequest, LIFELINE_DESCRIPTOR, type Order } from './protocol.ts';

// A thread of its own, because the main one may be stuck in a step that never returns to the event loop.
// It allows no grace: all that was acknowledged is committed, and the next server needs the estate's file.
const WATCHDOG = `
  new (require('node:net').Socket)({ fd: ${LIFELINE_DESCRIPTOR} })
    .on('error', () => {})
    .on('close', () => process.kill(process.pid, 'SIGKILL'))
    .resume();`;

export function serveFrontProcess(carryOut: (order: Order) => Promise<string>, close: () => void): void {
  const leave = (): void => {
    close();
    process.exit();
  };
  const answer = async (request: ChildRequest): Promise<ChildReply> => {
    try {
      return { id: request.id, json: await carryOut(request) };
    } catch (thrown) {
      const { status, code, message } = asRefusal(thrown);
      return { id: request.id, status, code, message };
    }
  };
  new Worker(WATCHDOG, { eval: true, execArgv: [] }).unref();
  process.on('message', async (request: ChildRequest) => {
    // A reply can only fail to go when the front process has, and `disconnect` deals with that.
    process.send?.(await answer(request), undefined, undefined, () => undefined);
  });
  process.on('disconnect', leave).on('SIGTERM', leave);
  // Ctrl-C reaches the whole process group. The front process decides when its children stop.
  process.on('SIGINT', () => undefined);
}
