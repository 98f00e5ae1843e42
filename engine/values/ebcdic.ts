// EBCDIC code pages. Guest text is a ByteString, so JavaScript's comparison and search work in EBCDIC order.

import codePages from '../../data/code-pages.json' with { type: 'json' };

/** A string whose every character code is one stored byte. */
export type ByteString = string;

export const DEFAULT_CCSID = 37;
export const BLANK: ByteString = '\x40';
export const BLANK_BYTE = 0x40;

const decodeTables: Record<number, string | undefined> = codePages;
const encodeTables = new Map<number, Map<number, number>>();

export function isKnownCcsid(ccsid: number): boolean {
  return decodeTables[ccsid] !== undefined;
}

function decodeTable(ccsid: number): string {
  const table = decodeTables[ccsid];
  if (table === undefined) throw new RangeError(`CCSID ${ccsid} is not implemented.`);
  return table;
}

function encodeTable(ccsid: number): Map<number, number> {
  let table = encodeTables.get(ccsid);
  if (!table) {
    table = new Map(Array.from(decodeTable(ccsid), (character, byte) => [character.charCodeAt(0), byte]));
    encodeTables.set(ccsid, table);
  }
  return table;
}

/** The first character of `text` that the code page lacks. Check users' text with this before encoding it. */
export function unmappable(text: string, ccsid = DEFAULT_CCSID): string | undefined {
  const table = encodeTable(ccsid);
  for (const character of text) if (!table.has(character.charCodeAt(0))) return character;
  return undefined;
}

const SUBSTITUTE_BYTE = 0x3f;

/** A character that the code page lacks becomes the substitute x'3F', as in the system's own conversions. */
export function toEbcdic(text: string, ccsid = DEFAULT_CCSID): ByteString {
  const table = encodeTable(ccsid);
  const bytes = Buffer.allocUnsafe(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = table.get(text.charCodeAt(index)) ?? SUBSTITUTE_BYTE;
  return bytes.toString('latin1');
}

export function fromEbcdic(stored: ByteString, ccsid = DEFAULT_CCSID): string {
  const table = decodeTable(ccsid);
  let text = '';
  for (let index = 0; index < stored.length; index++) text += table[stored.charCodeAt(index)];
  return text;
}

export function readBytes(bytes: Buffer, offset: number, length: number): ByteString {
  return bytes.toString('latin1', offset, offset + length);
}

/** Below this length a loop beats the call into native code. */
const SHORT_TEXT = 32;

/** Stores `text` left-adjusted in `length` bytes: cut, or padded with blanks. */
export function writeBytes(bytes: Buffer, offset: number, length: number, text: ByteString): void {
  const used = Math.min(length, text.length);
  if (used > SHORT_TEXT) bytes.write(text, offset, used, 'latin1');
  else for (let index = 0; index < used; index++) bytes[offset + index] = text.charCodeAt(index);
  if (length - used > SHORT_TEXT) bytes.fill(BLANK_BYTE, offset + used, offset + length);
  else for (let index = used; index < length; index++) bytes[offset + index] = BLANK_BYTE;
}

/** The text of a character field, less its trailing blanks. */
export function readText(bytes: Buffer, offset: number, length: number, ccsid = DEFAULT_CCSID): string {
  let used = length;
  while (used > 0 && bytes[offset + used - 1] === BLANK_BYTE) used--;
  return fromEbcdic(readBytes(bytes, offset, used), ccsid);
}
