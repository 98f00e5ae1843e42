// A CL variable as a command sees it: typed storage in the calling program.

import { byteLength, type DataType, type DecimalType, type IntegerType, scaleOf } from '../../values/data-type.ts';
import { type Decimal, fitsDigits, formatDecimal, rescale } from '../../values/decimal.ts';
import { type ByteString, readBytes, readText, toEbcdic, writeBytes } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import { integerRange, readScaled, writeScaled } from '../../values/numeric-bytes.ts';
import { checkedBytes, type Pointer } from '../../values/storage.ts';

export type VariableKind = 'char' | 'number' | 'logical' | 'pointer';

/** Whether a number that has the type's scale can be stored in it. */
export function fitsType(value: Decimal['value'], type: DecimalType | IntegerType): boolean {
  if (type.kind !== 'integer') return fitsDigits(value, type.digits);
  const [lowest, highest] = integerRange(type);
  return value >= lowest && value <= highest;
}

export class ClVariable {
  constructor(
    readonly kind: VariableKind,
    readonly type: DataType,
    /** Null for a parameter that was not passed. */
    readonly pointer: Pointer | null,
  ) {}

  get length(): number {
    return byteLength(this.type);
  }

  bytes(): ByteString {
    return readBytes(...this.storage(), this.length);
  }

  /** Characters less their trailing blanks, or a number written out. */
  text(): string {
    if (this.kind !== 'number') return readText(...this.storage(), this.length);
    const { value, scale } = this.decimal();
    return formatDecimal(value, scale);
  }

  decimal(): Decimal {
    return { value: readScaled(...this.storage(), this.numericType), scale: scaleOf(this.numericType) };
  }

  /** Cut, or padded with blanks. */
  setBytes(bytes: ByteString): void {
    writeBytes(...this.storage(), this.length, bytes);
  }

  setText(text: string): void {
    this.setBytes(toEbcdic(text));
  }

  /** Drops surplus decimal places, and raises MCH1210 if the rest does not fit. */
  setNumber(value: Decimal['value'], scale = 0): void {
    const scaled = rescale(value, scale, scaleOf(this.numericType));
    if (!fitsType(scaled, this.numericType)) throw new Fault('MCH1210');
    writeScaled(...this.storage(), this.numericType, scaled);
  }

  private get numericType(): DecimalType | IntegerType {
    if (this.type.kind === 'packed' || this.type.kind === 'integer') return this.type;
    throw new Error(`A ${this.kind} variable was used as a number.`);
  }

  private storage(): [bytes: Buffer, offset: number] {
    return [checkedBytes(this.pointer, 0, this.length), this.pointer?.offset ?? 0];
  }
}
