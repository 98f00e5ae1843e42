// Where each lane's workspaces keep their files, and the removal of what a crashed server left there.

import { hash } from 'node:crypto';
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statfsSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DataFolder } from './data-folder.ts';
import type { Lane } from './protocol.ts';

const SHARED_MEMORY = '/dev/shm';
/** Linux's numbers for tmpfs and ramfs. */
const RAM_FILE_SYSTEMS = [0x01021994, 0x858458f6];
const DUMP_FILTER = '/proc/self/coredump_filter';

export function isInRam(folder: string): boolean {
  return process.platform === 'linux' && RAM_FILE_SYSTEMS.includes(statfsSync(folder).type);
}

export async function removeFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(console.error);
}

function ephemeralHome(): string {
  try {
    accessSync(SHARED_MEMORY, constants.W_OK);
    return SHARED_MEMORY;
  } catch {
    return tmpdir();
  }
}

/** Make one only while holding the data folder's lock: it takes whatever it finds for leftovers. */
export class LaneFolders {
  private readonly home = ephemeralHome();
  /** Tells this data folder's from those of other servers. */
  private readonly prefix: string;
  private ephemeral: string | undefined;

  constructor(private readonly data: DataFolder) {
    this.prefix = `stillframe-${hash('sha256', realpathSync(data.root)).slice(0, 16)}-`;
    this.clear();
    mkdirSync(data.workspaces);
  }

  root(lane: Lane): string {
    if (lane === 'persistent') return this.data.workspaces;
    // The lane's data passes through this process too. Children inherit the filter, which keeps memory out of a dump.
    if (!this.ephemeral && existsSync(DUMP_FILTER)) writeFileSync(DUMP_FILTER, '0');
    this.ephemeral ??= mkdtempSync(join(this.home, this.prefix));
    return this.ephemeral;
  }

  clear(): void {
    const inRam = readdirSync(this.home)
      .filter((name) => name.startsWith(this.prefix))
      .map((name) => join(this.home, name))
      .filter((path) => lstatSync(path).uid === (process.getuid?.() ?? 0));
    for (const path of [this.data.workspaces, ...inRam]) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
}
