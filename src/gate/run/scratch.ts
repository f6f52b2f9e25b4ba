/** A run's working space, and the kernel's lock by which others can tell a live run from a killed one. */
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Fence } from '../fence/fence.ts';
import { removeTree } from '../workspace/remove-tree.ts';

export interface Scratch {
  /** For copies of the project. */
  work: string;
  /** For what an agent must find at the same path inside the fence as outside. */
  shared: string;
  release(): Promise<void>;
}

function tryLock(descriptor: number): boolean {
  return createRequire(import.meta.url)('fs-native-extensions').tryLock(descriptor);
}

const claimsIn = (home: string): string => join(home, 'running');

/** The path of the claim's temporary folder, if no process holds the claim. */
function abandoned(claim: string): string | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(claim, 'r+');
  } catch {
    return undefined;
  }
  try {
    return tryLock(descriptor) ? readFileSync(descriptor, 'utf8') : undefined;
  } finally {
    closeSync(descriptor);
  }
}

export function isRunning(home: string, id: string): boolean {
  const claim = join(claimsIn(home), id);
  return abandoned(claim) === undefined && existsSync(claim);
}

async function clear(home: string, id: string, shared: string): Promise<void> {
  await Promise.all([
    removeTree(join(home, 'work', id)),
    basename(shared).startsWith('vacant-run-') && removeTree(shared),
  ]);
  rmSync(join(claimsIn(home), id), { force: true });
}

/** Also clears away what killed runs left. */
export async function claimScratch(home: string, id: string, fence: Pick<Fence, 'relocates'>): Promise<Scratch> {
  mkdirSync(claimsIn(home), { recursive: true, mode: 0o700 });
  for (const other of readdirSync(claimsIn(home)).filter((name) => !name.startsWith('.'))) {
    const left = abandoned(join(claimsIn(home), other));
    if (left !== undefined) await clear(home, other, left);
  }
  const temporary = realpathSync(mkdtempSync(join(tmpdir(), 'vacant-run-')));
  // Locked before it has its name, so that no other run can take it for abandoned.
  const aside = join(claimsIn(home), `.${id}`);
  const descriptor = openSync(aside, 'w+', 0o600);
  tryLock(descriptor);
  writeFileSync(descriptor, temporary);
  renameSync(aside, join(claimsIn(home), id));
  // The temporary folder is often in memory, but an agent that works in place must be outside the hidden home.
  const work = fence.relocates ? join(home, 'work', id) : join(temporary, 'work');
  mkdirSync(work, { recursive: true, mode: 0o700 });
  return { work, shared: temporary, release: () => clear(home, id, temporary).finally(() => closeSync(descriptor)) };
}
