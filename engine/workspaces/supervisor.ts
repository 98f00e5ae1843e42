// Keeps estates running, each in a child process, and routes calls to them.

import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../system/refusal.ts';
import { EstateChild } from './estate-child.ts';
import type { OpenOrder, Order } from './protocol.ts';

export const LIVE_ESTATE = 'live';

const FIRST_PAUSE_MILLISECONDS = 100;
const LONGEST_PAUSE_MILLISECONDS = 10_000;

interface Supervised {
  child: EstateChild;
  /** Settles when the present child has opened the estate or failed to. */
  opened: Promise<unknown>;
  ready: boolean;
  restarts: number;
}

export class Supervisor {
  private readonly estates = new Map<string, Supervised>();
  private readonly stopping = new AbortController();

  /** `entry` is the script that each child runs. */
  constructor(private readonly entry: string) {}

  /** Resolves once the estate is open. From then on it is opened again whenever its process dies. */
  async start(id: string, open: OpenOrder): Promise<void> {
    const estate = this.launch(id, open, 0);
    await estate.opened;
    void this.keepRunning(id, open, estate);
  }

  /** A call that arrives during a restart waits for it. */
  async call(id: string, order: Order): Promise<string> {
    const estate = this.find(id);
    if (!estate.ready) await estate.opened;
    return estate.child.send(order);
  }

  status(id: string): { ready: boolean; restarts: number; pid: number | undefined } {
    const { ready, restarts, child } = this.find(id);
    return { ready, restarts, pid: child.pid };
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([...this.estates.values()].map(({ child }) => child.stop()));
  }

  private find(id: string): Supervised {
    const estate = this.estates.get(id);
    if (!estate) throw new Refusal(404, 'estate_not_found', `There is no estate ${id}.`);
    return estate;
  }

  private launch(id: string, open: OpenOrder, restarts: number): Supervised {
    const child = new EstateChild(this.entry);
    const opened = child.send({ open }).then(
      () => {
        estate.ready = true;
      },
      (refusal: Refusal) => {
        throw new Refusal(503, 'estate_unavailable', `The estate could not be opened. ${refusal.message}`);
      },
    );
    const estate: Supervised = { child, opened, ready: false, restarts };
    this.estates.set(id, estate);
    return estate;
  }

  private async keepRunning(id: string, open: OpenOrder, first: Supervised): Promise<void> {
    const { signal } = this.stopping;
    let pause = 0;
    for (let estate = first; !signal.aborted; ) {
      const how = await estate.child.ended;
      estate.ready = false;
      if (pause > 0) await sleep(pause, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      console.error(`The process of the ${id} estate ended (${how}). Starting another.`);
      estate = this.launch(id, open, estate.restarts + 1);
      try {
        await estate.opened;
        pause = 0;
      } catch (refusal) {
        console.error(String(refusal));
        await estate.child.stop();
        pause = Math.min(pause * 2 || FIRST_PAUSE_MILLISECONDS, LONGEST_PAUSE_MILLISECONDS);
      }
    }
  }
}
