// Checks a call's arguments against its route's input schema.

import type { TObject, TSchema } from '@sinclair/typebox';
import { TypeCompiler, type ValueError, type ValueErrorIterator, ValueErrorType } from '@sinclair/typebox/compiler';
import { Default } from '@sinclair/typebox/value';
import { invalidArgument } from '../../engine/system/refusal.ts';
import { closed, type JsonSchema, publishedInput, rewrite } from './schemas.ts';

export type Fields = Record<string, unknown>;

/** Gives the arguments with their defaults filled in, or throws a refusal that names the faulty one. */
export type Validator = (input: unknown) => Fields;

export function asFields(input: unknown): Fields {
  if (typeof input === 'object' && input !== null && !Array.isArray(input)) return input as Fields;
  throw invalidArgument('The arguments must be a JSON object.');
}

export function compileValidator(schema: TObject): Validator {
  const checker = TypeCompiler.Compile(rewrite(schema, closed) as TSchema);
  // Filling in defaults is interpreted, so fields that have none, such as a large array of rows, are left out of it.
  const defaulted = Object.entries(schema.properties).filter(([, field]) =>
    JSON.stringify(field).includes('"default":'),
  );
  return (input) => {
    const fields = asFields(input);
    for (const [name, field] of defaulted) {
      if (fields[name] !== undefined || 'default' in field) fields[name] = Default(field, fields[name]);
    }
    if (checker.Check(fields)) return fields;
    throw invalidArgument(explain(mostTelling(checker.Errors(fields))));
  };
}

/** Missing arguments are reported first, but an unknown one beside them is usually why they are missing. */
function mostTelling(errors: ValueErrorIterator): ValueError {
  const first = errors.First() as ValueError;
  let error: ValueError | undefined = first;
  while (error?.type === ValueErrorType.ObjectRequiredProperty) error = errors.First();
  return error?.type === ValueErrorType.ObjectAdditionalProperties ? error : first;
}

function expectation(schema: JsonSchema): string {
  if (schema.anyOf) return schema.anyOf.map(expectation).join(' or ');
  return schema.enum ? `one of ${schema.enum.join(', ')}` : `${schema.type}`;
}

/** Never quotes the value, which may be a secret. */
function explain({ type, path, schema, message }: ValueError): string {
  const name = path.slice(1, 200).replaceAll('/', '.');
  switch (type) {
    case ValueErrorType.ObjectRequiredProperty:
      return `Argument ${name} is required.`;
    case ValueErrorType.ObjectAdditionalProperties:
      return `Argument ${name} is not known. Expected: ${Object.keys(schema.properties ?? {}).join(', ') || 'none'}.`;
    case ValueErrorType.Union:
      return `Argument ${name}: Expected ${expectation(publishedInput(schema))}.`;
    default:
      return `Argument ${name}: ${message}.`;
  }
}
