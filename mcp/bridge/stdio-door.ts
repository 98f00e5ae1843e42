// MCP over stdio. It knows no tool: the list and every call come from the server. Stdout carries the protocol alone.

import { PassThrough } from 'node:stream';
import { type CallToolResult, ProtocolError } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { invalidArgument } from '../../engine/system/refusal.ts';
import { BODY_LIMIT } from '../../routes/http/limits.ts';
import { createToolServer, type Listing, type ToolSource } from '../tool-server.ts';
import type { EngineClient } from './engine-client.ts';
import { watchForInexactCalls } from './inexact-requests.ts';

type Answer = { result: CallToolResult } | { error: { code: number; message: string } };

function log(error: Error): undefined {
  console.error(`stillframe-mcp: ${error.message}`);
}

export function serveBridge(client: EngineClient): void {
  const list = (): Promise<Listing> => client.request({ method: 'GET', path: `/api/mcp/tools${client.query}` });

  const inexact = watchForInexactCalls(process.stdin);
  const input = process.stdin.pipe(new PassThrough());

  const call: ToolSource['call'] = async (name, given, { id, signal }) => {
    const fault = inexact.get(id);
    inexact.delete(id);
    if (fault) throw invalidArgument(fault);
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: given } });
    const answer = await client.request<Answer>({ method: 'POST', path: `/mcp${client.query}`, body, signal });
    if ('error' in answer) throw new ProtocolError(answer.error.code, answer.error.message);
    return answer.result;
  };

  // A server that cannot be reached does not fail the handshake: each later request tries again and says why not.
  const first = list().catch(log);
  serveStdio(
    async () =>
      createToolServer({ instructions: (await first)?.instructions, list: async () => (await list()).tools, call }),
    {
      // Room beyond the body limit, so that an oversized call gets a refusal rather than a closed connection.
      transport: new StdioServerTransport(input, process.stdout, { maxBufferSize: 2 * BODY_LIMIT }),
      onerror: log,
    },
  );
  input.on('end', () => process.stdout.write('', () => process.exit()));
}
