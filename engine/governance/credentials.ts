// Who may call: passwords, logon tokens and API keys. They are kept apart from every estate,
// so nothing that a guest program does can grant a right.

import Sqlite, { type Database } from 'better-sqlite3';
import { Refusal } from '../system/refusal.ts';
import { ApiKeys } from './api-keys.ts';
import type { Principal } from './ceilings.ts';
import { LogonLimit } from './logon-limit.ts';
import { digest, hashPassword, matchesPassword, randomHex } from './secrets.ts';

export const ADMINISTRATOR = 'QSECOFR';

const TOKEN_MILLISECONDS = 12 * 60 * 60 * 1000;

export class Credentials {
  readonly keys: ApiKeys;
  private readonly db: Database;
  private readonly limit: LogonLimit;
  /** By digest. Tokens end with the process. */
  private readonly tokens = new Map<string, { principal: Principal; expires: number }>();

  constructor(
    path: string,
    private readonly now: () => number = Date.now,
  ) {
    this.db = new Sqlite(path);
    this.db.exec('CREATE TABLE IF NOT EXISTS passwords (user TEXT PRIMARY KEY, hash TEXT NOT NULL)');
    this.keys = new ApiKeys(this.db);
    this.limit = new LogonLimit(now);
  }

  hasPassword(user: string): boolean {
    return this.passwordHash(user) !== undefined;
  }

  async setPassword(user: string, password: string): Promise<void> {
    this.db.prepare('REPLACE INTO passwords VALUES (?, ?)').run(user, await hashPassword(password));
  }

  async logOn(name: string, password: string): Promise<{ token: string; principal: Principal }> {
    const user = name.toUpperCase();
    if (!(await this.limit.attempt(user, () => matchesPassword(password, this.passwordHash(user))))) {
      throw new Refusal(401, 'logon_failed', 'The user or the password is wrong.');
    }
    const principal: Principal = { user, credential: `token:${randomHex(6)}`, ceiling: '*ALL' };
    return { token: this.issue(principal, this.now() + TOKEN_MILLISECONDS), principal };
  }

  /** The token for whoever can read the data folder, who holds everything in it already. */
  issueLocalToken(): string {
    return this.issue({ user: ADMINISTRATOR, credential: 'local', ceiling: '*ALL' }, Number.POSITIVE_INFINITY);
  }

  /** Whose token or key this is. Looking it up by digest leaks nothing of the secret through timing. */
  authenticate(secret: string): Principal | undefined {
    const secretDigest = digest(secret);
    const token = this.tokens.get(secretDigest);
    return token && token.expires > this.now() ? token.principal : this.keys.find(secretDigest);
  }

  private issue(principal: Principal, expires: number): string {
    const now = this.now();
    for (const [tokenDigest, old] of this.tokens) if (old.expires <= now) this.tokens.delete(tokenDigest);
    const token = `sft_${randomHex(24)}`;
    this.tokens.set(digest(token), { principal, expires });
    return token;
  }

  private passwordHash(user: string): string | undefined {
    return this.db.prepare<[string], string>('SELECT hash FROM passwords WHERE user = ?').pluck().get(user);
  }
}
