// Installs the dependencies unless they already match the lock file, so that a fresh clone needs only one command.
// It runs before anything is installed, which is why it is plain JavaScript.

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('../../', import.meta.url);

function isInstalled([folder, { version, optional }]) {
  if (folder === '' || optional) return true;
  const manifest = new URL(`${folder}/package.json`, root);
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
}

const { packages } = JSON.parse(readFileSync(new URL('package-lock.json', root), 'utf8'));
if (!Object.entries(packages).every(isInstalled)) {
  const { status } = spawnSync('npm ci --include=dev', { cwd: root, shell: true, stdio: 'inherit' });
  process.exitCode = status ?? 1;
}
