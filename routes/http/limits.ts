// Kept apart so that the bridge and the command line can know the limits without bundling the server.

import { Refusal } from '../../engine/system/refusal.ts';

export const BODY_LIMIT = 32 * 1024 * 1024;
export const ANONYMOUS_BODY_LIMIT = 8 * 1024;

export function bodyTooLarge(limit: number): Refusal {
  return new Refusal(413, 'body_too_large', `The request body is over the limit of ${limit} bytes.`);
}
