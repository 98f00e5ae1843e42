// Stand-ins for programs and commands that have no source.

import { Type } from '@sinclair/typebox';
import { TYPE_FORMS } from '../engine/media/program-call.ts';
import { changeStandIns } from '../engine/media/stand-ins.ts';
import { SCRIPTED_TYPES, STAND_IN_KINDS } from '../engine/system/stand-ins.ts';
import { defineRoute, oneOf, type Route } from './route.ts';

const named = {
  kind: oneOf(STAND_IN_KINDS),
  name: Type.String({ description: 'NAME, for calls in any library, or LIB/NAME.' }),
};

const reply = Type.Object({
  set: Type.Optional(
    Type.Array(
      Type.Object({
        parameter: Type.String({
          description: "A program's parameter by name, or a command's by keyword or position.",
        }),
        value: Type.String({ maxLength: 65_535, description: 'Exact text, such as "-12.50".' }),
      }),
      { maxItems: 255, description: 'What to give back.' },
    ),
  ),
  messages: Type.Optional(
    Type.Array(
      Type.Object({
        id: Type.Optional(Type.String({ description: 'Absent: CPF9898 for an escape, and otherwise none.' })),
        type: oneOf(SCRIPTED_TYPES),
        text: Type.String({ maxLength: 3000 }),
      }),
      { maxItems: 100, description: 'Sent to the caller. An escape makes the call fail.' },
    ),
  ),
});

const declaration = Type.Object({
  ...named,
  parameters: Type.Optional(
    Type.Array(
      Type.Object({
        name: Type.Optional(Type.String({ maxLength: 128, description: 'Absent: PARM1, PARM2 and so on.' })),
        type: Type.String({ description: `${TYPE_FORMS}.` }),
      }),
      { maxItems: 255, description: "A program's, in order. Only these have their values listed." },
    ),
  ),
  replies: Type.Optional(
    Type.Array(reply, {
      maxItems: 100,
      description: 'One for each call in a job; the last one goes on. Absent: it just returns.',
    }),
  ),
});

export const standInRoutes: Route[] = [
  defineRoute({
    runs: 'estate',
    name: 'set_stand_ins',
    method: 'POST',
    path: '/api/stand-ins',
    mcp: true,
    description:
      'Declares or removes stand-ins: scripted programs and commands that take the place of real ones, or of missing ones, in every job of the estate. Run records list each call in `standIns`. With no arguments it only lists them.',
    input: Type.Object({
      add: Type.Optional(
        Type.Array(declaration, { maxItems: 100, description: 'Each replaces one of the same name.' }),
      ),
      remove: Type.Optional(Type.Array(Type.Object(named), { maxItems: 1000 })),
    }),
    output: Type.Object({ standIns: Type.Array(Type.Object(named)) }),
    effect: 'destructive',
    authority: '*RUN',
    toolset: 'seed',
    guard: 'small',
    handler: (input, { estate }) => ({ standIns: changeStandIns(estate, input) }),
  }),
];
