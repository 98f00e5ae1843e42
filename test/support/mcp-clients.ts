// The official MCP clients of both protocol eras, over both doors.

import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as Client2025 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as Stdio2025 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as Http2025 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ROOT } from '../../bin/tooling/root.ts';
import type { Settings, TestServer } from './server.ts';

export type Era = 2025 | 2026;

export const MCP_DOORS = [
  { era: 2025, transport: 'http' },
  { era: 2025, transport: 'stdio' },
  { era: 2026, transport: 'http' },
  { era: 2026, transport: 'stdio' },
] as const;

async function open(era: Era, transport) {
  const identity = { name: 'stillframe-test', version: '0' };
  // Pinned, so that the newer client cannot pass by falling back to the older protocol.
  const client =
    era === 2025
      ? new Client2025(identity)
      : new Client(identity, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  await client.connect(transport);
  // A client checks results against the output schemas of the tools that it has listed.
  const { tools } = await client.listTools();

  function callTool(name: string, input: object = {}, options = {}) {
    const params = { name, arguments: { ...input } };
    return client instanceof Client ? client.callTool(params, options) : client.callTool(params, undefined, options);
  }

  return {
    client,
    tools,
    callTool,
    /** Gives the structured result. An error result is thrown. */
    async call(name: string, input: object = {}) {
      const result = await callTool(name, input);
      if (result.isError) throw new Error(result.content[0].text);
      return result.structuredContent;
    },
    close: () => client.close(),
  };
}

/** Starts the bridge with these settings and no others of Stillframe's. */
export function connectBridge(era: Era, env: Settings, root = ROOT) {
  const command = { command: process.execPath, args: [join(root, 'bin/stillframe-mcp.mjs')], env };
  return open(era, era === 2025 ? new Stdio2025(command) : new StdioClientTransport(command));
}

export function connect(
  server: TestServer,
  { era, transport }: (typeof MCP_DOORS)[number],
  { token = server.token, toolsets = '' } = {},
) {
  if (transport === 'stdio') {
    return connectBridge(era, { SF_URL: server.url, SF_TOKEN: token, SF_TOOLSETS: toolsets }, server.root);
  }
  const url = new URL(`${server.url}/mcp${toolsets && `?toolsets=${toolsets}`}`);
  const options = { requestInit: { headers: { authorization: `Bearer ${token}` } } };
  return open(era, era === 2025 ? new Http2025(url, options) : new StreamableHTTPClientTransport(url, options));
}
