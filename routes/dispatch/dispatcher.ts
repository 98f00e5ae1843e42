// The one way into every route, whichever door a call came by: authenticate, validate, gates, run, audit.

import type { AuditLog } from '../../engine/governance/audit.ts';
import { ANONYMOUS, type Principal, permits } from '../../engine/governance/ceilings.ts';
import type { Credentials } from '../../engine/governance/credentials.ts';
import { Refusal } from '../../engine/system/refusal.ts';
import { asRefusal } from '../../engine/workspaces/protocol.ts';
import { LIVE_ESTATE, type Supervisor } from '../../engine/workspaces/supervisor.ts';
import type { Route } from '../route.ts';
import type { Metrics } from './metrics.ts';
import { checkRoutes } from './registration.ts';
import { compileValidator, type Fields, type Validator } from './validation.ts';

export interface Services {
  credentials: Credentials;
  audit: AuditLog;
  metrics: Metrics;
  supervisor: Supervisor;
}

export interface Call {
  route: Route;
  input: unknown;
  caller: Principal;
  door: 'rest' | 'mcp';
  requestBytes: number;
}

export class Dispatcher {
  private readonly byName: Map<string, Route>;
  private readonly validators: Map<Route, Validator>;

  constructor(
    readonly routes: readonly Route[],
    private readonly services: Services,
  ) {
    checkRoutes(routes);
    this.byName = new Map(routes.map((route) => [route.name, route]));
    this.validators = new Map(routes.map((route) => [route, compileValidator(route.input)]));
  }

  find(name: string): Route | undefined {
    return this.byName.get(name);
  }

  /** Doors ask this before they read a body, so a stranger costs one hash and learns nothing of the routes. */
  authenticate(authorization: string | undefined): Principal {
    const secret = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    const caller = secret && this.services.credentials.authenticate(secret);
    if (caller) return caller;
    throw new Refusal(401, 'unauthenticated', 'Send a valid token or API key as "Authorization: Bearer".');
  }

  /** Gives the reply as JSON text, and throws nothing but refusals. */
  async dispatch(call: Call): Promise<string> {
    const started = performance.now();
    let reply = '';
    let refusal: Refusal | undefined;
    try {
      const input = (this.validators.get(call.route) as Validator)(call.input);
      passGates(call);
      reply = await this.run(call, input);
      return reply;
    } catch (thrown) {
      refusal = asRefusal(thrown);
      throw refusal;
    } finally {
      this.account(call, reply, refusal, performance.now() - started);
    }
  }

  private async run(call: Call, input: Fields): Promise<string> {
    const { route, caller } = call;
    const { credentials, supervisor } = this.services;
    if (route.runs === 'estate') {
      return supervisor.call(LIVE_ESTATE, {
        route: route.name,
        input: JSON.stringify(input),
        caller: { user: caller.user, credential: caller.credential },
      });
    }
    const identify = (principal: Principal): void => {
      call.caller = principal;
    };
    return JSON.stringify(await route.handler(input, { caller, credentials, identify }));
  }

  private account(call: Call, reply: string, refusal: Refusal | undefined, milliseconds: number): void {
    const { route, caller, door, requestBytes } = call;
    const outcome = refusal?.code ?? 'ok';
    this.services.metrics.observe(route.name, door, outcome, milliseconds);
    // Wrong passwords are rate-limited. A stranger's other failures are not, and would let anyone fill the disk.
    const isNoise = caller === ANONYMOUS && refusal !== undefined && refusal.status !== 401;
    if (route.effect === 'read' || isNoise) return;
    this.services.audit.record({
      time: new Date().toISOString(),
      user: caller.user,
      credential: caller.credential,
      door,
      tool: route.name,
      outcome,
      milliseconds: Math.round(milliseconds),
      requestBytes,
      replyBytes: Buffer.byteLength(reply),
    });
  }
}

function passGates({ route, caller }: Call): void {
  if (!permits(caller.ceiling, route.authority)) {
    const message = `${route.name} needs a ${route.authority} credential, and yours is ${caller.ceiling}.`;
    throw new Refusal(403, 'above_ceiling', message);
  }
}
