// The HTTP server's routing. Order is the access rule: whatever is mounted after the credential check needs one.

import { Hono } from 'hono';
import { ANONYMOUS } from '../../engine/governance/ceilings.ts';
import { Refusal } from '../../engine/system/refusal.ts';
import { asRefusal } from '../../engine/workspaces/protocol.ts';
import type { Dispatcher, Services } from '../dispatch/dispatcher.ts';
import { openApiDocument } from './openapi.ts';
import { type App, checkHostAndOrigin, type Environment, jsonResponse } from './request.ts';
import { mountCallByName, mountRoute } from './rest.ts';

const REFUSAL_HEADERS: Record<number, Record<string, string>> = {
  401: { 'www-authenticate': 'Bearer' },
  429: { 'retry-after': '60' },
};

function refuse({ status, code, message }: Refusal): Response {
  return jsonResponse(JSON.stringify({ error: { code, message } }), status, REFUSAL_HEADERS[status]);
}

export function createApp(dispatcher: Dispatcher, { metrics, supervisor }: Services): App {
  const app = new Hono<Environment>();
  app.onError((thrown) => refuse(asRefusal(thrown)));
  app.notFound(({ req }) => refuse(new Refusal(404, 'not_found', `There is no route ${req.method} ${req.path}.`)));

  app.use((exchange, next) => {
    checkHostAndOrigin(exchange.env.incoming);
    exchange.set('caller', ANONYMOUS);
    return next();
  });
  app.get('/healthz', () => jsonResponse('{"status":"ok"}'));
  app.get('/health', () =>
    supervisor.status().ready ? jsonResponse('{"status":"ok"}') : jsonResponse('{"status":"unavailable"}', 503),
  );
  for (const route of dispatcher.routes) if (route.authority === '*PUBLIC') mountRoute(app, dispatcher, route);

  app.use((exchange, next) => {
    exchange.set('caller', dispatcher.authenticate(exchange.env.incoming.headers.authorization));
    return next();
  });
  for (const route of dispatcher.routes) if (route.authority !== '*PUBLIC') mountRoute(app, dispatcher, route);
  mountCallByName(app, dispatcher);
  let openApi: string | undefined;
  app.get('/api/openapi.json', () => {
    openApi ??= JSON.stringify(openApiDocument(dispatcher.routes));
    return jsonResponse(openApi);
  });
  app.get('/metrics', async (exchange) =>
    exchange.body(await metrics.registry.metrics(), 200, { 'content-type': metrics.registry.contentType }),
  );
  return app;
}
