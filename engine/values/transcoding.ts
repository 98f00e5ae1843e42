// Converting bytes from one CCSID to another, a whole character at a time.

import { fromEbcdic, isKnownCcsid } from './ebcdic.ts';
import { UTF8_CCSID } from './string-bytes.ts';

export interface Codec {
  /** The bytes of the character that starts at `offset`. They may run past the end. */
  width(bytes: Buffer, offset: number): number;
  /** Undefined if the bytes are no character. */
  decode(bytes: Buffer, start: number, end: number): string | undefined;
  /** A character that the CCSID lacks becomes its substitute. */
  encode(character: string): Iterable<number> & { length: number };
}

const ALL_BYTES = String.fromCharCode(...Array(256).keys());
const SUBSTITUTE = '\x1a';
/** Where Windows differs from ISO 8859-1: x'80' to x'9F'. */
const WINDOWS_EXTRAS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

function singleByte(characters: string): Codec {
  const bytes = new Map(Array.from(characters, (character, byte) => [character, [byte]]));
  return {
    width: () => 1,
    decode: (source, start) => characters[source[start]],
    encode: (character) => bytes.get(character) ?? bytes.get(SUBSTITUTE) ?? [],
  };
}

function unicode(encoding: string, width: Codec['width'], encode: Codec['encode']): Codec {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  function decode(bytes: Buffer, start: number, end: number): string | undefined {
    if (end - start === 1 && bytes[start] < 0x80) return ALL_BYTES[bytes[start]];
    try {
      return decoder.decode(bytes.subarray(start, end));
    } catch {
      return undefined;
    }
  }
  return { width, decode, encode };
}

function makeCodec(ccsid: number): Codec | undefined {
  if (isKnownCcsid(ccsid)) return singleByte(fromEbcdic(ALL_BYTES, ccsid));
  if (ccsid === 819) return singleByte(ALL_BYTES);
  if (ccsid === 1252) return singleByte(ALL_BYTES.slice(0, 0x80) + WINDOWS_EXTRAS + ALL_BYTES.slice(0xa0));
  if (ccsid === UTF8_CCSID) {
    const width = (bytes: Buffer, offset: number): number =>
      Math.min(Math.max(Math.clz32(~(bytes[offset] << 24)), 1), 4);
    return unicode('utf-8', width, (character) =>
      character < '\x80' ? [character.charCodeAt(0)] : Buffer.from(character),
    );
  }
  if (ccsid !== 1200 && ccsid !== 13_488) return undefined;
  const width = (bytes: Buffer, offset: number): number => ((bytes[offset] & 0xfc) === 0xd8 ? 4 : 2);
  return unicode('utf-16be', width, (character) => Buffer.from(character, 'utf16le').swap16());
}

const codecs = new Map<number, Codec>();

/** Undefined for a CCSID that is not implemented. */
export function codecFor(ccsid: number): Codec | undefined {
  const codec = codecs.get(ccsid) ?? makeCodec(ccsid);
  if (codec) codecs.set(ccsid, codec);
  return codec;
}

export interface Transcoded {
  read: number;
  written: number;
  /** Why some of the input is left, if any is. */
  stop?: 'full' | 'incomplete' | 'invalid';
}

export function transcode(from: Codec, input: Buffer, to: Codec, output: Buffer): Transcoded {
  let [read, written] = [0, 0];
  while (read < input.length) {
    const end = read + from.width(input, read);
    if (end > input.length) return { read, written, stop: 'incomplete' };
    const character = from.decode(input, read, end);
    if (character === undefined) return { read, written, stop: 'invalid' };
    const encoded = to.encode(character);
    if (written + encoded.length > output.length) return { read, written, stop: 'full' };
    for (const byte of encoded) output[written++] = byte;
    read = end;
  }
  return { read, written };
}
