// What a call looks like from outside, through REST, both MCP doors and the command line.

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { extendedPackage } from '../support/extended-package.ts';
import { connect, MCP_DOORS } from '../support/mcp-clients.ts';
import { finished, launch, startServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ root: await extendedPackage('test/doors/fixtures/probe-routes.ts') });
});
afterAll(() => server.stop());

describe('REST', () => {
  test('reads typed arguments from the path and the query string', async () => {
    const { body } = await server.request('GET', '/api/probes/echo/007?count=-3&flag=false&tags=1&tags=%23');
    expect(body).toEqual({ name: '007', count: -3, flag: false, tags: ['1', '#'] });
  });

  test.each([
    ['GET', 'echo/A?count=1.5', undefined, 'Argument count: Expected integer.'],
    ['GET', 'echo/A?count=', undefined, 'Argument count: Expected integer.'],
    ['GET', 'echo/A?flag=1', undefined, 'Argument flag: Expected boolean.'],
    ['GET', 'echo/A?name=B', undefined, 'Argument name is given more than once.'],
    ['GET', 'echo/A?count=1&count=2', undefined, 'Argument count is given more than once.'],
    ['GET', 'echo/A?cuont=1', undefined, 'Argument cuont is not known. Expected: name, count, flag, tags, workspace.'],
    ['POST', 'add_note', {}, 'Argument note is required.'],
    ['POST', 'add_note', { csv: '' }, expect.stringMatching(/^Argument csv is not known/)],
    ['POST', 'add_note', [], 'The arguments must be a JSON object.'],
    ['POST', 'add_note', { note: '', workspace: 1 }, 'Argument workspace: Expected string.'],
    ['POST', 'add_note?note=A', {}, 'add_note takes its arguments in a JSON body, not in the query string.'],
  ])('refuses %s %s %j', async (method, path, input, message) => {
    expect(await server.request(method, `/api/probes/${path}`, input)).toMatchObject({
      status: 400,
      body: { error: { code: 'invalid_argument', message } },
    });
  });

  test.each([
    ['a byte order mark', Buffer.from('\ufeff{"name":"é"}\r\n'), { name: 'é' }],
    ['Latin-1', Buffer.from('{"name":"é"}', 'latin1'), { error: { code: 'invalid_json' } }],
    ['broken JSON', Buffer.from('{"name":'), { error: { code: 'invalid_json' } }],
  ])('never garbles a body with %s', async (_, body, expected) => {
    const headers = { authorization: `Bearer ${server.token}` };
    const response = await fetch(`${server.url}/api/call/echo`, { method: 'POST', headers, body });
    expect(await response.json()).toMatchObject(expected);
  });

  test('refuses a number that parsing would change, as MCP does', async () => {
    const post = async (path, body) => {
      const accept = 'application/json, text/event-stream';
      const headers = { authorization: `Bearer ${server.token}`, 'content-type': 'application/json', accept };
      return (await fetch(server.url + path, { method: 'POST', headers, body })).json();
    };
    const rows = '"rows":[{"ACBAL":1.00000000000000001}]';
    const input = `{"lib":"DEPOSIT","file":"ACCTMST",${rows}}`;
    const refused = { error: { code: 'invalid_argument', message: expect.stringContaining('Give it as a string') } };
    expect(await post('/api/call/encode_records', input)).toEqual(refused);
    expect(await post('/api/files/DEPOSIT/ACCTMST/encode', `{${rows}}`)).toEqual(refused);
    const params = `{"name":"encode_records","arguments":${input}}`;
    const { result } = await post('/mcp', `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`);
    expect(result).toMatchObject({ isError: true, content: [{ text: refused.error.message }] });
  });

  test('pages a list and says how to go on', async () => {
    expect(await server.call('numbers')).toEqual({ numbers: [1, 2], total: 5, next: 3 });
    expect(await server.call('numbers', { from: 3, limit: 3 })).toEqual({ numbers: [3, 4, 5], total: 5, next: null });
  });

  test('reports a fault in a handler, and goes on', async () => {
    const { pid } = await server.call('inspect');
    expect(await server.request('POST', '/api/probes/fault')).toMatchObject({
      status: 500,
      body: { error: { code: 'internal_error' } },
    });
    expect((await server.call('inspect')).pid).toBe(pid);
  });

  test('counts calls in /metrics', async () => {
    await server.call('whoami');
    const response = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${server.token}` } });
    expect(await response.text()).toContain('stillframe_calls_total{tool="whoami",door="rest",outcome="ok"} 1');
  });

  test.each([
    ['POST', '/mcp?lane=efemeral', 'lane_not_available'],
    ['GET', '/api/mcp/tools?lane=efemeral', 'lane_not_available'],
    ['POST', '/api/call/whoami?lane=efemeral', 'lane_not_available'],
    ['POST', '/mcp?toolsets=batch,bacth', 'unknown_toolset'],
    ['POST', '/api/call/constructor', 'unknown_tool'],
    ['GET', '/api/nothing', 'not_found'],
  ])('names what it lacks at %s %s', async (method, path, code) => {
    expect((await server.request(method, path)).body.error.code).toBe(code);
  });
});

describe.each(MCP_DOORS)('a $era client over $transport', (door) => {
  let mcp: Awaited<ReturnType<typeof connect>>;
  beforeAll(async () => {
    mcp = await connect(server, door);
  });
  afterAll(() => mcp.close());

  test('gets the instructions, and every tool on one page', async () => {
    const { body } = await server.request('GET', '/api/mcp/tools');
    expect(mcp.client.getInstructions()).toBe(body.instructions);
    expect(mcp.tools).toEqual(body.tools);
    expect(await mcp.client.listTools()).not.toHaveProperty('nextCursor');
  });

  test.each(['refuse', 'add_note'])('gets the words of the REST refusal of %s, as text only', async (tool) => {
    const { code, message } = (await server.request('POST', `/api/probes/${tool}`)).body.error;
    const result = await mcp.callTool(tool);
    expect(result).toMatchObject({ isError: true, content: [{ type: 'text', text: `${code}: ${message}` }] });
    expect(result).not.toHaveProperty('structuredContent');
  });

  test('cannot call a route that is not a tool', async () => {
    await expect(mcp.callTool('mint_key', { label: 'A' })).rejects.toMatchObject({ code: -32602 });
  });

  test('gets each of many concurrent calls its own answer', async () => {
    const inputs = Array.from({ length: 8 }, (_, count) => ({ name: 'é', count }));
    expect(await Promise.all(inputs.map((input) => mcp.call('echo', input)))).toEqual(inputs);
  });

  test('can take the largest result that is sent, and is told of a larger one', async () => {
    expect((await mcp.call('quotes', { count: 1_570_000 })).text).toHaveLength(1_570_000);
    await expect(mcp.call('quotes', { count: 1_580_000 })).rejects.toThrow(/was carried out.*Ask for fewer/);
  });

  test('hears of progress while a call waits', async () => {
    const heard = [];
    const onprogress = ({ progress }) => {
      heard.push(progress);
      void server.call('release');
    };
    await mcp.callTool('hold', {}, { onprogress });
    expect(heard[0]).toBeGreaterThan(0);
  });

  test('is offered only its toolsets, and only what its key permits', async () => {
    const { key } = await server.call('mint_key', { label: 'reader', ceiling: '*READ' });
    const reader = await connect(server, door, { token: key, toolsets: 'batch' });
    const names = reader.tools.map(({ name }) => name);
    expect(names).toContain('echo');
    expect(names).not.toContain('add_note');
    expect(names).not.toContain('whoami');
    await expect(reader.call('add_note', { note: 'A' })).rejects.toThrow('above_ceiling');
    await expect(reader.call('whoami')).rejects.toThrow('no tool named whoami');
    await reader.close();
  });
});

describe('stillframe call', () => {
  const call = (...args: string[]) => launch(['call', ...args], { SF_DATA: server.data }, server);

  test('reads arguments from standard input', async () => {
    const child = call('echo', '--args', '-');
    child.stdin.end('{"name": "é"}\r\n');
    expect(JSON.parse((await finished(child)).stdout)).toEqual({ name: 'é' });
  });

  test('prints a refusal on stderr and exits with 1', async () => {
    expect(await finished(call('refuse'))).toEqual({
      status: 1,
      stdout: '',
      stderr: 'stillframe: There is no such thing. (thing_not_found)\n',
    });
  });
});
