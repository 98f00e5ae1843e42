// Turns the TypeBox schemas of routes into the plain JSON Schema that clients are shown.

import type { TSchema } from '@sinclair/typebox';

export interface JsonSchema {
  type?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: boolean | JsonSchema;
  required?: string[];
}

/** Rebuilds a schema from the leaves up. Spreading keeps the symbols by which TypeBox knows its types. */
export function rewrite(schema: JsonSchema, change: (node: JsonSchema) => JsonSchema): JsonSchema {
  const node = { ...schema };
  const each = (members: Record<string, JsonSchema>): Record<string, JsonSchema> =>
    Object.fromEntries(Object.entries(members).map(([name, member]) => [name, rewrite(member, change)]));
  if (node.properties) node.properties = each(node.properties);
  if (node.patternProperties) node.patternProperties = each(node.patternProperties);
  if (node.items) node.items = rewrite(node.items, change);
  if (node.anyOf) node.anyOf = node.anyOf.map((member) => rewrite(member, change));
  if (typeof node.additionalProperties === 'object') {
    node.additionalProperties = rewrite(node.additionalProperties, change);
  }
  return change(node);
}

/** A misspelt argument must be refused, not ignored. */
export function closed(node: JsonSchema): JsonSchema {
  return node.properties ? { additionalProperties: false, ...node } : node;
}

/** The spellings that every client understands: typed enums for constants, and maps without patterns. */
function portable(node: JsonSchema): JsonSchema {
  const { const: constant, anyOf, patternProperties, ...rest } = node;
  if (constant !== undefined) return { ...rest, enum: [constant] };
  if (patternProperties) return { ...rest, additionalProperties: Object.values(patternProperties)[0] };
  if (anyOf?.every((member) => member.enum && member.type === anyOf[0].type)) {
    return { type: anyOf[0].type, enum: anyOf.flatMap((member) => member.enum), ...rest };
  }
  return node;
}

function defaultsOptional(node: JsonSchema): JsonSchema {
  const { required, ...rest } = node;
  const needed = required?.filter((name) => node.properties?.[name].default === undefined);
  return needed?.length ? { ...rest, required: needed } : rest;
}

function published(schema: TSchema, change: (node: JsonSchema) => JsonSchema): JsonSchema {
  return rewrite(JSON.parse(JSON.stringify(schema)), change);
}

export function publishedInput(schema: TSchema): JsonSchema {
  return published(schema, (node) => portable(defaultsOptional(closed(node))));
}

export function publishedOutput(schema: TSchema): JsonSchema {
  return published(schema, portable);
}
