// Turns a route's reply into a tool result that a client can take.

import type { CallToolResult } from '@modelcontextprotocol/server';
import { Refusal } from '../engine/system/refusal.ts';
import type { Route } from '../routes/route.ts';

/** Clients drop the connection at 10 MiB. A result carries the reply twice, and escaping can double the text. */
const REPLY_LIMIT = 3 * 1024 * 1024;

function advice({ guard }: Route): string {
  if (guard === 'small') return '';
  return 'advice' in guard ? `${guard.advice} ` : 'Pass a smaller `limit`. ';
}

export function toolResult(route: Route, json: string): CallToolResult {
  const bytes = Buffer.byteLength(json);
  if (bytes > REPLY_LIMIT) {
    const done = route.effect === 'read' ? 'The' : 'The call was carried out, but its';
    throw new Refusal(
      413,
      'result_too_large',
      `${done} result is ${bytes} bytes, over the ${REPLY_LIMIT} that MCP can carry. ${advice(route)}REST has no such limit.`,
    );
  }
  // Some clients keep only one of the two, so each is complete.
  return { content: [{ type: 'text', text: json }], structuredContent: JSON.parse(json) };
}
