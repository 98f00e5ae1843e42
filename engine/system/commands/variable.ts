// A CL variable as a command sees it: typed storage in the calling program.

import { byteLength, type DataType, type DecimalType, type IntegerType, scaleOf } from '../../values/data-type.ts';
import { type Decimal, formatDecimal, rescale } from '../../values/decimal.ts';
import { type ByteString, readBytes, readText, toEbcdic, writeBytes } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import { fitsType, readScaled, writeScaled } from '../../values/numeric-bytes.ts';
import { checkedBytes, type Pointer } from '../../values/storage.ts';

export type VariableKind = 'char' | 'number' | 'logical' | 'pointer';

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
    if (!this.holds(value, scale)) throw new Fault('MCH1210');
    writeScaled(...this.storage(), this.numericType, rescale(value, scale, scaleOf(this.numericType)));
  }

  holds(value: Decimal['value'], scale: number): boolean {
    return fitsType(rescale(value, scale, scaleOf(this.numericType)), this.numericType);
  }

  private get numericType(): DecimalType | IntegerType {
    if (this.type.kind === 'packed' || this.type.kind === 'integer') return this.type;
    throw new Error(`A ${this.kind} variable was used as a number.`);
  }

  private storage(): [bytes: Buffer, offset: number] {
    return [checkedBytes(this.pointer, 0, this.length), this.pointer?.offset ?? 0];
  }
}
