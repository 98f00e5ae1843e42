// Logon, API keys and the caller's own identity.

import { Type } from '@sinclair/typebox';
import { CEILINGS } from '../engine/governance/ceilings.ts';
import { defineRoute, oneOf, type Route } from './route.ts';

const whoami = defineRoute({
  name: 'whoami',
  method: 'GET',
  path: '/api/whoami',
  mcp: true,
  description: 'Shows the user profile that your calls act as, and the ceiling of your credential.',
  input: Type.Object({}),
  output: Type.Object({
    user: Type.String(),
    credential: Type.String({ description: 'Names the token or key without revealing it.' }),
    ceiling: oneOf(CEILINGS),
  }),
  effect: 'read',
  authority: '*READ',
  toolset: 'governance',
  core: true,
  guard: 'small',
  runs: 'front',
  handler: (_input, { caller }) => ({ user: caller.user, credential: caller.credential, ceiling: caller.ceiling }),
});

export const identityRoutes: Route[] = [whoami];
