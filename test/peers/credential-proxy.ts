// The conformance suite sends no credential. This adds one and passes on everything else, Host and Origin included.

import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { TestServer } from '../support/server.ts';

export async function credentialProxy({ url, token }: TestServer) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const forwarded = request(url, { path: incoming.url, method: incoming.method, headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  return { url: `http://127.0.0.1:${proxy.address().port}/mcp`, close: () => proxy.close() };
}
