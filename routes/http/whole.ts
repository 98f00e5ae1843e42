// Serves whole what a route gives in pieces, by calling it for one piece after another as the client takes them.

import { invalidArgument } from '../../engine/system/refusal.ts';
import type { Call, Dispatcher } from '../dispatch/dispatcher.ts';
import type { Fields } from '../dispatch/validation.ts';
import type { Route } from '../route.ts';

interface Piece {
  base64: string;
  /** Of the whole. Absent while that is not ready. */
  bytes?: number;
  next: number | null;
}

/** The arguments that only a piece takes. */
export const PIECE_FIELDS = ['from', 'limit', 'waitSeconds'];

export async function wholeResponse(dispatcher: Dispatcher, route: Route, call: Call): Promise<Response> {
  const stray = PIECE_FIELDS.find((name) => name in (call.input as Fields));
  if (stray) throw invalidArgument(`Argument ${stray} is for ${route.path}.`);
  const limit = route.input.properties.limit.maximum;
  const read = async (from: number): Promise<Piece> =>
    JSON.parse(await dispatcher.dispatch({ ...call, input: { ...(call.input as Fields), from, limit } }));
  let piece = await read(1);
  while (piece.bytes === undefined) piece = await read(1);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      controller.enqueue(Buffer.from(piece.base64, 'base64'));
      if (piece.next === null) controller.close();
      else piece = await read(piece.next);
    },
  });
  const headers = {
    'content-type': route.whole?.type ?? '',
    'content-length': `${piece.bytes}`,
    'cache-control': 'no-store',
  };
  return new Response(body, { headers });
}
