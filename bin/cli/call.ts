// `stillframe call`: any tool, by name.

import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { EngineClient } from '../../mcp/bridge/engine-client.ts';
import { CLI_SCRIPT } from '../paths.ts';

export function define(command: Command): void {
  command
    .description('Call a tool on the server at SF_URL, or on the local engine, and print its result as JSON.')
    .argument('<tool>', 'the name of the tool')
    .option('--args <json>', 'its arguments as a JSON object, or - to read them from standard input', '{}')
    .action(async (tool: string, { args }: { args: string }) => {
      const client = new EngineClient(process.env, CLI_SCRIPT);
      const body = args === '-' ? await buffer(process.stdin) : args;
      const path = `/api/call/${encodeURIComponent(tool)}${client.query}`;
      console.log(JSON.stringify(await client.request({ method: 'POST', path, body }), null, 2));
    });
}
