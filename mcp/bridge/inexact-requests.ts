// The SDK parses each line before the bridge sees it, and so rounds long numbers. This reads the same lines first.

import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { inexactNumberFault } from '../../engine/values/json-numbers.ts';

/** Gives, by request id, what is wrong with the tool calls that have such a number. */
export function watchForInexactCalls(input: Readable): Map<unknown, string> {
  const faults = new Map<unknown, string>();
  createInterface({ input }).on('line', (line) => {
    try {
      const { id, method } = JSON.parse(line);
      const fault = method === 'tools/call' && inexactNumberFault(line);
      if (fault) faults.set(id, fault);
    } catch {
      // The SDK reports a line that is not a message.
    }
  });
  return faults;
}
