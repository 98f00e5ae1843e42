// The REST door: each route at its own method and path, and any of them by name.

import type { Dispatcher } from '../dispatch/dispatcher.ts';
import { takesBody } from '../dispatch/registration.ts';
import type { JsonSchema } from '../dispatch/schemas.ts';
import { asFields, type Fields, invalidArgument } from '../dispatch/validation.ts';
import type { Route } from '../route.ts';
import { type App, type Exchange, jsonResponse, laneOf, readJson } from './request.ts';

/** Text that is not exactly a value of the field's type stays text, for the validator to refuse. */
function fromText(text: string, field: JsonSchema | undefined): unknown {
  if (field?.type === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
  if ((field?.type === 'integer' || field?.type === 'number') && /^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  return text;
}

/** Joins the path, the query string and the body, none of which may overwrite another. */
function gather(route: Route, exchange: Exchange, body: Fields): Fields {
  const inPath = Object.entries(exchange.req.param()).map(([name, text]): [string, string[]] => [name, [text]]);
  const inQuery = Object.entries(exchange.req.queries()).filter(([name]) => name !== 'lane');
  if (takesBody(route) && inQuery.length > 0) {
    throw invalidArgument(`${route.name} takes its arguments in a JSON body, not in the query string.`);
  }
  let fields = body;
  for (const [name, texts] of [...inPath, ...inQuery]) {
    const field: JsonSchema | undefined = route.input.properties[name];
    const values = texts.map((text) => fromText(text, field?.items ?? field));
    if (Object.hasOwn(fields, name) || (values.length > 1 && !field?.items)) {
      throw invalidArgument(`Argument ${name} is given more than once.`);
    }
    fields = { ...fields, [name]: field?.items ? values : values[0] };
  }
  return fields;
}

export function mountRoute(app: App, dispatcher: Dispatcher, route: Route): void {
  app.on(route.method, route.path.replace(/\{(\w+)\}/g, ':$1'), async (exchange) => {
    const lane = laneOf(exchange);
    const { value, bytes } = route.method === 'GET' ? { value: {}, bytes: 0 } : await readJson(exchange);
    const input = gather(route, exchange, asFields(value));
    const caller = exchange.get('caller');
    return jsonResponse(
      await dispatcher.dispatch({ tool: route.name, lane, input, caller, door: 'rest', requestBytes: bytes }),
    );
  });
}

export function mountCallByName(app: App, dispatcher: Dispatcher): void {
  app.post('/api/call/:tool', async (exchange) => {
    const lane = laneOf(exchange);
    const tool = exchange.req.param('tool');
    const { value: input, bytes: requestBytes } = await readJson(exchange);
    const caller = exchange.get('caller');
    return jsonResponse(await dispatcher.dispatch({ tool, lane, input, caller, door: 'rest', requestBytes }));
  });
}
