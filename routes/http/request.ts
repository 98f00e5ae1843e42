// Reading a request. This uses Node's own message, which is several times cheaper than a web Request.

import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import type { Context, Hono } from 'hono';
import { ANONYMOUS, type Principal } from '../../engine/governance/ceilings.ts';
import { invalidArgument, Refusal } from '../../engine/system/refusal.ts';
import { inexactNumberFault } from '../../engine/values/json-numbers.ts';
import { LANES, type Lane } from '../../engine/workspaces/protocol.ts';
import { ANONYMOUS_BODY_LIMIT, BODY_LIMIT, bodyTooLarge } from './limits.ts';

export type Environment = { Bindings: HttpBindings; Variables: { caller: Principal } };
export type App = Hono<Environment>;
export type Exchange = Context<Environment>;

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A web page can make a browser call loopback, under the page's own origin or, by DNS rebinding, its own host name. */
export function checkHostAndOrigin({ headers: { host = '', origin } }: IncomingMessage): void {
  if (!LOOPBACK_HOST.test(host)) {
    throw new Refusal(403, 'host_not_allowed', 'The Host header must be localhost, 127.0.0.1 or [::1].');
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new Refusal(403, 'origin_not_allowed', 'Requests from pages of another origin are not accepted.');
  }
}

function readBytes(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(incoming.headers['content-length']) > limit) throw bodyTooLarge(limit);
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else if (size - chunk.length <= limit) reject(bodyTooLarge(limit));
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks)));
    incoming.on('error', () => reject(new Refusal(400, 'body_incomplete', 'The request ended before its body did.')));
  });
}

export interface JsonBody {
  value: unknown;
  bytes: number;
  /** Set if parsing changed a number. Each door refuses that in its own way. */
  refusal?: Refusal;
}

/** An empty body stands for an empty object. */
export async function readJson(exchange: Exchange): Promise<JsonBody> {
  const limit = exchange.get('caller') === ANONYMOUS ? ANONYMOUS_BODY_LIMIT : BODY_LIMIT;
  const body = await readBytes(exchange.env.incoming, limit);
  try {
    const text = body.length === 0 ? '{}' : utf8.decode(body);
    const value: unknown = JSON.parse(text);
    const fault = inexactNumberFault(text);
    return { value, bytes: body.length, refusal: fault ? invalidArgument(fault) : undefined };
  } catch {
    // The parser's own message quotes the body, which may hold a password.
    throw new Refusal(400, 'invalid_json', 'The request body is not JSON in UTF-8.');
  }
}

/** Taking a misspelt lane for the persistent one would keep what a caller asked not to be kept. */
export function laneOf(exchange: Exchange): Lane {
  const asked = exchange.req.queries('lane')?.join() ?? 'persistent';
  const lane = LANES.find((name) => name === asked);
  if (lane) return lane;
  throw new Refusal(400, 'lane_not_available', `Name one of the lanes ${LANES.join(' and ')}.`);
}

export function jsonResponse(json: string, status = 200, headers: Record<string, string> = {}): Response {
  return new Response(json, {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
  });
}
