// How a logical record is made from a physical one, and how a change to it goes back.

import { byteLength, charType, type DataType, isDecimal, isString, zonedType } from '../values/data-type.ts';
import { type Conversion, conversionBetween, isSameType, type Typed } from '../values/field-conversion.ts';
import { defaultBytes } from '../values/field-defaults.ts';
import type { DerivedRecord, Field, FieldSource } from '../values/layout.ts';
import { storeString, stringBytes } from '../values/string-bytes.ts';
import { copyBytes, isNullAt, type Layout, NOT_NULL_FLAG, NULL_FLAG, nullFlagOffset, type Span } from './rows.ts';

/** The description asks for something that cannot be built. The message names the field. */
export class BadDescription extends Error {}

type Move = (to: Span, from: Span) => boolean;

interface FieldMapping {
  field: Field;
  flag: number;
  parts: Field[];
  partFlags: number[];
  /** The bytes that stand in for a null, or for a value that does not convert. */
  filler: Buffer;
  partFillers: Buffer[];
  read: Move;
  /** Absent for an input-only field. */
  write: Move | undefined;
}

export function fieldNamed(layout: Layout, name: string): Field {
  const field = layout.fields.find((candidate) => candidate.name === name);
  if (!field) throw new BadDescription(`there is no field ${name}`);
  return field;
}

/** Whether both records are the same bytes, so that nothing needs mapping. */
export function isSameRecord(physical: Layout, derived: DerivedRecord): boolean {
  return (
    derived.fields.length === physical.fields.length &&
    physical.fields.every((field, index) => {
      const [other, source] = [derived.fields[index], derived.sources[index]];
      const whole = source.fields.length === 1 && source.fields[0] === field.name && !source.substring;
      const alike = other.offset === field.offset && !other.nullable === !field.nullable && isSameType(other, field);
      return whole && alike && !other.inputOnly;
    })
  );
}

export class RecordMapping {
  private readonly mappings: FieldMapping[];

  constructor(physical: Layout, derived: DerivedRecord) {
    this.mappings = derived.fields.map((field, index) => {
      const source = derived.sources[index];
      const parts = source.fields.map((name) => fieldNamed(physical, name));
      const [read, write] = movesFor(field, parts, source);
      return {
        field,
        flag: nullFlagOffset(derived, field),
        parts,
        partFlags: parts.map((part) => nullFlagOffset(physical, part)),
        filler: defaultBytes(field),
        partFillers: parts.map(defaultBytes),
        read,
        write: field.inputOnly ? undefined : write,
      };
    });
  }

  /** Fills every field, and gives any whose values do not convert. Those get their defaults. */
  read(derived: Span, physical: Span): Field[] | undefined {
    let failed: Field[] | undefined;
    for (const { field, flag, partFlags, filler, read } of this.mappings) {
      let isNull = false;
      for (const partFlag of partFlags) isNull ||= isNullAt(physical, partFlag);
      if (flag >= 0) derived.bytes[derived.offset + flag] = isNull ? NULL_FLAG : NOT_NULL_FLAG;
      if (!isNull && read(derived, physical)) continue;
      copyBytes(derived.bytes, derived.offset + field.offset, filler, 0, filler.length);
      if (!isNull) failed = [...(failed ?? []), field];
    }
    return failed;
  }

  /** Changes only the physical fields that are mapped. Gives the field whose value does not convert, if one does not. */
  write(physical: Span, derived: Span): Field | undefined {
    for (const { field, flag, parts, partFlags, partFillers, write } of this.mappings) {
      if (!write) continue;
      const isNull = isNullAt(derived, flag);
      if (!isNull && !write(physical, derived)) return field;
      for (let index = 0; index < parts.length; index++) {
        if (partFlags[index] >= 0)
          physical.bytes[physical.offset + partFlags[index]] = isNull ? NULL_FLAG : NOT_NULL_FLAG;
        else if (isNull) return field;
        if (isNull) partFillers[index].copy(physical.bytes, physical.offset + parts[index].offset);
      }
    }
    return undefined;
  }
}

function required(target: Typed, source: Typed, field: Field): Conversion {
  const conversion = conversionBetween(target, source);
  if (conversion) return conversion;
  throw new BadDescription(`field ${field.name} cannot convert ${source.type.kind} data to ${target.type.kind}`);
}

function moving(convert: Conversion, toOffset: number, fromOffset: number): Move {
  return (to, from) => convert(to.bytes, to.offset + toOffset, from.bytes, from.offset + fromOffset);
}

function movesFor(field: Field, parts: Field[], source: FieldSource): [read: Move, write: Move | undefined] {
  const [first] = parts;
  if (source.substring) return [substringMove(field, first, source.substring.start - 1), undefined];
  if (parts.length > 1) return concatenationMoves(field, parts);
  const back = conversionBetween(first, field);
  return [
    moving(required(field, first, field), field.offset, first.offset),
    back && moving(back, first.offset, field.offset),
  ];
}

function substringMove(field: Field, part: Field, skipped: number): Move {
  const { type } = field;
  const whole = part.type.kind === 'zoned' ? charType(part.type.digits) : part.type;
  if (!isString(type) || !isString(whole)) throw new BadDescription(`field ${field.name} cannot be a substring`);
  const start = skipped * (whole.kind === 'char' ? 1 : 2);
  return (to, from) => {
    const value = stringBytes(from.bytes, from.offset + part.offset, whole);
    if (value) storeString(to.bytes, to.offset + field.offset, type, value.subarray(start), field.ccsid);
    return value !== undefined;
  };
}

/** Numbers take part in their zoned form, signs and all. */
function concatenationMoves(field: Field, parts: Field[]): [read: Move, write: Move | undefined] {
  const { type } = field;
  let length = 0;
  const pieces = parts.map((part) => {
    const pieceType: DataType = isDecimal(part.type) ? zonedType(part.type.digits, part.type.scale) : part.type;
    const piece = { type: pieceType, ccsid: part.ccsid, part, offset: field.offset + length };
    length += byteLength(pieceType);
    return piece;
  });
  if (isString(type) && type.prefix > 0) {
    const readers = pieces.map((piece) => required(piece, piece.part, field));
    const scratch = Buffer.alloc(length);
    const read: Move = (to, from) => {
      const values = pieces.map(({ type: pieceType, part, offset }, index) => {
        const at = offset - field.offset;
        if (!readers[index](scratch, at, from.bytes, from.offset + part.offset)) return undefined;
        return stringBytes(scratch, at, isString(pieceType) ? pieceType : charType(byteLength(pieceType)));
      });
      if (!values.every((value) => value !== undefined)) return false;
      storeString(to.bytes, to.offset + field.offset, type, Buffer.concat(values), field.ccsid);
      return true;
    };
    return [read, undefined];
  }
  if (length !== byteLength(type)) throw new BadDescription(`field ${field.name} is not as long as its parts`);
  const all =
    (moves: Move[]): Move =>
    (to, from) =>
      moves.every((move) => move(to, from));
  return [
    all(pieces.map((piece) => moving(required(piece, piece.part, field), piece.offset, piece.part.offset))),
    all(pieces.map((piece) => moving(required(piece.part, piece, field), piece.part.offset, piece.offset))),
  ];
}
