// Declares every name of one section, from its files, definitions and calculations.

import { charType, digitsOf, isDecimal, isString, packedType, scaleOf } from '../../../values/data-type.ts';
import type { Definition, Operation, Section } from '../ast.ts';
import { constantOperand } from '../lower/constants.ts';
import { shapeOf } from '../lower/references.ts';
import { textValue } from '../lower/values.ts';
import { allOperations } from '../parse/groups.ts';
import { attempt, Rejection, reject } from '../problems.ts';
import { declareStandalone, declareStructure, defineData, newNullIndicator } from './data.ts';
import { addImplicit, declareFile, declareInputFields } from './files.ts';
import { isSpecial, wordOf } from './keywords.ts';
import type { DataSymbol, Operand, RpgType, ScalarType, Value } from './model.ts';
import type { ImplicitField, Scope } from './scope.ts';
import { declareParameters, declarePrototype } from './signatures.ts';
import { adjustedType, letterType } from './types.ts';

function constantOf(scope: Scope, { name, keywords }: Definition): Operand {
  const value = keywords.length === 1 ? keywords[0].operands[0] : undefined;
  return constantOperand(scope, value ?? reject('badDefinition', name, 'a constant takes one value'));
}

function declareConstant(scope: Scope, definition: Definition): void {
  scope.constants.add(definition.name);
  scope.declare(
    definition.name,
    definition.at,
    () => ({ kind: 'constant', operand: constantOf(scope, definition) }),
    'onUse',
  );
}

function declareEnumeration(scope: Scope, definition: Definition): void {
  const { name, at, keywords, members } = definition;
  for (const keyword of keywords) if (keyword.name !== 'QUALIFIED') reject('badKeyword', keyword.name);
  scope.declare(name, at, () => ({
    kind: 'enumeration',
    members: new Map(members.map((member) => [member.name, constantOf(scope, member)])),
  }));
  if (keywords.length === 0) for (const member of members) declareConstant(scope, member);
}

const DECLARERS: Record<Definition['kind'], (scope: Scope, definition: Definition) => void> = {
  constant: declareConstant,
  enumeration: declareEnumeration,
  standalone: declareStandalone,
  structure: declareStructure,
  prototype: declarePrototype,
  interface: declareParameters,
  member: () => undefined,
};

/** A name whose definition was rejected stays declared, so that its uses are not reported too. */
function declareOrMark(
  scope: Scope,
  { name, at, members = [] }: Pick<Definition, 'name' | 'at'> & Partial<Definition>,
  declare: () => void,
): void {
  if (attempt(scope.unit.diagnostics, at, () => [declare()])) return;
  for (const failed of [name, ...members.map((member) => member.name)]) {
    if (failed && !scope.has(failed))
      scope.declare(failed, at, () => {
        throw new Rejection();
      });
  }
}

function defineLike(scope: Scope, { factor2, length }: Operation): ScalarType {
  const type = adjustedType(shapeOf(scope, factor2[0] ?? reject('missingOperand', 'a blank factor 2')).type, length);
  return isDecimal(type) ? packedType(type.digits, type.scale) : type;
}

function defineDataArea(scope: Scope, { factor2: [area], result: [field] }: Operation): void {
  const symbol = scope.lookup(wordOf(field));
  if (symbol.kind !== 'data') reject('badOperand', 'a field', wordOf(field));
  const name = (): Value => textValue(wordOf(area) || symbol.name);
  const known = scope.unit.dataAreas.find((other) => other.name === symbol.name);
  if (known) known.dataArea.name = name;
  else scope.unit.dataAreas.push({ ...symbol, dataArea: { name, automatic: false } });
}

function declareFromCalculation(scope: Scope, operation: Operation): void {
  const { opcode, at, factor1, length, decimals, members } = operation;
  const [label, result] = [wordOf(factor1[0]), operation.result[0]];
  if (opcode === 'DEFINE' && label === '*LIKE') {
    addImplicit(scope, wordOf(result), { at, type: () => defineLike(scope, operation) });
    return;
  }
  if (length !== undefined) {
    const name =
      wordOf(result?.kind === 'apply' ? result.target : result) ||
      reject('badOperation', 'A field length', 'there is no result field');
    addImplicit(scope, name, {
      at,
      type: () => letterType(scope, decimals === undefined ? 'A' : 'P', length, decimals),
    });
  }
  if (opcode === 'DEFINE') {
    if (label !== '*DTAARA') reject('badEntry', 'factor 1 of DEFINE', label);
    scope.afterDefinitions.push({ at, run: () => defineDataArea(scope, operation) });
  } else if (opcode === 'PLIST' && isSpecial(factor1[0], '*ENTRY')) {
    for (const [index, member] of members.entries()) scope.entryParameters.set(wordOf(member.result[0]), index);
  } else if (opcode === 'PLIST' || opcode === 'KLIST') {
    scope.declare(label, at, () => ({ kind: opcode === 'PLIST' ? 'parameterList' : 'keyList', members }));
  }
}

/** Numbers must agree in digits and decimal places but not in format, and characters in length. */
function describeForMatch(type: RpgType): string {
  if (type.kind === 'structure') return describeForMatch(charType(type.size));
  if (type.kind === 'indicator') return describeForMatch(charType(1));
  if (isDecimal(type) || type.kind === 'integer')
    return `${digitsOf(type)} digits with ${scaleOf(type)} decimal places`;
  return isString(type) ? `${type.length} characters` : `a ${type.kind}`;
}

function checkAgreement(scope: Scope, name: string, field: ImplicitField): void {
  const symbol = scope.lookup(name);
  if (symbol.kind !== 'data') reject('duplicateName', name);
  if (field.fromInput && symbol.reference.dimension) return;
  const [defined, used] = [symbol.reference.type, field.type()].map(describeForMatch);
  if (defined !== used) reject('badDefinition', name, `it is ${used} here and ${defined} elsewhere`);
}

function implicitSymbol(scope: Scope, name: string, fields: ImplicitField[]): DataSymbol {
  const [{ at, type, external }] = fields;
  const symbol = defineData(scope, { name, at }, { type: type() }, { home: external?.home });
  return { ...symbol, unsupported: external?.unsupported };
}

/** A basing pointer and a page counter need no definition. */
function declareAssumed(scope: Scope, { definitions }: Section): void {
  for (const { keywords, at } of definitions) {
    const pointer = keywords.find(({ name }) => name === 'BASED')?.operands[0];
    if (pointer?.kind === 'name' && !scope.has(pointer.name) && !scope.global.has(pointer.name)) {
      scope.declare(pointer.name, at, () =>
        defineData(scope, { name: pointer.name, at }, { type: { kind: 'pointer' } }, {}),
      );
    }
  }
  for (const { name, at } of scope.parent ? [] : scope.unit.program.outputs.flatMap(({ fields }) => fields)) {
    const word = wordOf(name);
    if (!/^PAGE[1-7]?$/.test(word) || scope.has(word)) continue;
    scope.declare(word, at, () => defineData(scope, { name: word, at }, { type: packedType(4, 0) }, {}));
  }
}

export function declareSection(scope: Scope, section: Section): void {
  const { diagnostics } = scope.unit;
  const constants = section.definitions.filter(({ kind }) => kind === 'constant');
  for (const constant of constants) declareConstant(scope, constant);
  for (const file of section.files) declareOrMark(scope, file, () => declareFile(scope, file));
  if (!scope.parent) declareInputFields(scope);
  for (const operation of allOperations(section.operations)) {
    if (!operation.broken) attempt(diagnostics, operation.at, () => declareFromCalculation(scope, operation));
  }
  for (const definition of section.definitions) {
    if (definition.kind !== 'constant')
      declareOrMark(scope, definition, () => DECLARERS[definition.kind](scope, definition));
  }
  for (const [name, fields] of scope.implicit) {
    if (!scope.has(name)) scope.declare(name, fields[0].at, () => implicitSymbol(scope, name, fields));
    for (const field of fields)
      scope.afterDefinitions.push({ at: field.at, run: () => checkAgreement(scope, name, field) });
    if (fields.some(({ external }) => external?.nullable))
      scope.nullIndicators.set(name, newNullIndicator(scope, { name, at: fields[0].at }));
  }
  declareAssumed(scope, section);
}
