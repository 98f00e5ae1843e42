// Making secrets and the forms in which they are kept.

import { hash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

/** One of OWASP's equivalent minimum settings for scrypt, the one that takes 32 MiB. */
const SCRYPT_COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };

export function randomHex(bytes: number): string {
  return randomBytes(bytes).toString('hex');
}

/** Tokens and keys are long and random, so a fast hash protects them as well as a slow one would. */
export function digest(secret: string): string {
  return hash('sha256', secret);
}

function stretch(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password, salt, 32, SCRYPT_COST, (error, key) => (error ? reject(error) : resolve(key))),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomHex(16);
  return `${salt}:${(await stretch(password, salt)).toString('hex')}`;
}

/** Takes as long when there is no such user, so that timing does not tell which users exist. */
export async function matchesPassword(password: string, stored: string | undefined): Promise<boolean> {
  const [salt, expected] = stored?.split(':') ?? [''];
  const actual = await stretch(password, salt);
  return expected !== undefined && timingSafeEqual(actual, Buffer.from(expected, 'hex'));
}
