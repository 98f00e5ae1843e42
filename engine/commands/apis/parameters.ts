// The types of an API's parameters. All are passed by reference; those that are only input are read for the API.

import { CommandGap } from '../../system/commands/syntax.ts';
import { byteLength, charType, type DataType, integerType, packedType } from '../../values/data-type.ts';
import { type ByteString, readBytes, readText } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import type { QualifiedName } from '../../values/layout.ts';
import { readScaled } from '../../values/numeric-bytes.ts';
import { checkedBytes, Pointer } from '../../values/storage.ts';

/** A caller's storage, whose length only the caller knows. Every access is checked against its space. */
export class Area {
  constructor(readonly pointer: Pointer) {}

  at(offset: number): Area {
    return new Area(new Pointer(this.pointer.space, this.pointer.offset + offset));
  }

  /** The storage itself, not a copy. */
  view(length: number): Buffer {
    const { offset } = this.pointer;
    return checkedBytes(this.pointer, 0, length).subarray(offset, offset + length);
  }

  bytes(length: number, offset = 0): ByteString {
    return readBytes(checkedBytes(this.pointer, offset, length), this.pointer.offset + offset, length);
  }

  /** Less trailing blanks. */
  text(length: number, offset = 0): string {
    return readText(checkedBytes(this.pointer, offset, length), this.pointer.offset + offset, length);
  }

  integer(offset = 0): number {
    return checkedBytes(this.pointer, offset, 4).readInt32BE(this.pointer.offset + offset);
  }

  write(bytes: ByteString, offset = 0): void {
    checkedBytes(this.pointer, offset, bytes.length).write(bytes, this.pointer.offset + offset, 'latin1');
  }
}

export interface ApiParameter<Value> {
  /** For a caller that has no program to declare it, such as the call_program tool. */
  type: DataType;
  read(area: Area): Value;
  /** The formats that it can name, for the reference. */
  formats?: string[];
}

/** What a tool passes for a parameter of any length. */
const ANY_LENGTH = 4096;

/** Output, or input whose length another parameter gives. */
export function area(type: DataType = charType(ANY_LENGTH)): ApiParameter<Area> {
  return { type, read: (given) => given };
}

export const ERROR_CODE = area();

export function text(length: number): ApiParameter<string> {
  return { type: charType(length), read: (given) => given.text(length) };
}

export function bytes(length: number): ApiParameter<ByteString> {
  return { type: charType(length), read: (given) => given.bytes(length) };
}

export const INTEGER: ApiParameter<number> = { type: integerType(4), read: (given) => given.integer() };

export function packed(digits: number): ApiParameter<number> {
  const type = packedType(digits, 0);
  return { type, read: (given) => Number(readScaled(given.view(byteLength(type)), 0, type)) };
}

/** The name, and then the library. */
export const QUALIFIED: ApiParameter<QualifiedName> = {
  type: charType(20),
  read: (given) => ({ name: given.text(10), library: given.text(10, 10) }),
};

export interface JobName {
  name: string;
  user: string;
  number: string;
}

export const JOB_NAME: ApiParameter<JobName> = {
  type: charType(26),
  read: (given) => ({ name: given.text(10), user: given.text(10, 10), number: given.text(6, 20) }),
};

/** Another format of the same family may well be IBM's, so it is reported as not implemented. */
export function format<const Name extends string>(...formats: Name[]): ApiParameter<Name> {
  return {
    type: charType(8),
    formats,
    read(given: Area): Name {
      const written = given.text(8);
      const known = formats.find((name) => name === written);
      if (known) return known;
      const isOfFamily = written.startsWith(formats[0].slice(0, 4)) && /0\d\d0$/.test(written);
      throw isOfFamily ? new CommandGap(`format ${written}`) : new Fault('CPF3C21', written);
    },
  };
}

/** Raises the message `id`, with the value as its data, for any other value. */
export function oneOf<const Value extends string>(length: number, id: string, ...values: Value[]): ApiParameter<Value> {
  return {
    type: charType(length),
    read(given: Area): Value {
      const written = given.text(length);
      const value = values.find((each) => each === written);
      if (value === undefined) throw new Fault(id, written);
      return value;
    },
  };
}

/** A parameter that is honoured only at the values that ask for nothing special. */
export function only<Value>(parameter: ApiParameter<Value>, what: string, ...honoured: Value[]): ApiParameter<Value> {
  return {
    type: parameter.type,
    read(given: Area): Value {
      const value = parameter.read(given);
      if (!honoured.includes(value)) throw new CommandGap(`${what} ${value}`.trim());
      return value;
    },
  };
}
