import { hash } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { realDisk } from '../../store/disk.ts';
import { FileLock } from '../../store/file-lock.ts';
import type { RunFolder } from './run-folder.ts';

function lockPath(home: string, workspace: string): string {
  return join(home, 'projects', hash('sha256', workspace).slice(0, 32));
}

/** The id of the run whose change is being applied or undone in this project, or was when its process died. */
export function movingRun(home: string, workspace: string): string | undefined {
  const marker = `${lockPath(home, workspace)}.moving`;
  return existsSync(marker) ? readFileSync(marker, 'utf8') : undefined;
}

async function withLock<Result>(home: string, workspace: string, work: () => Result): Promise<Awaited<Result>> {
  const path = lockPath(home, workspace);
  mkdirSync(join(home, 'projects'), { recursive: true, mode: 0o700 });
  const descriptor = openSync(path, 'a+', 0o600);
  const lock = new FileLock(path, descriptor);
  try {
    await lock.acquire();
    return await work();
  } finally {
    lock.close();
    closeSync(descriptor);
  }
}

function refuseHalfChanged(workspace: string, id: string): never {
  const ways = `"vacant undo ${id}" takes its change back, and "vacant undo ${id} --finish" completes it`;
  throw new VacantError('half_applied', `Run ${id} was cut short while it changed ${workspace}. ${ways}.`);
}

export function checkProjectWhole(home: string, workspace: string): Promise<void> {
  return withLock(home, workspace, () => {
    const id = movingRun(home, workspace);
    if (id !== undefined) refuseHalfChanged(workspace, id);
  });
}

/** One process at a time changes a project. A durable marker names the run until `move` has come to an end. */
export function whileMoving<Result>(
  run: RunFolder,
  workspace: string,
  move: (resumes: boolean) => Promise<Result>,
): Promise<Result> {
  return withLock(run.home, workspace, async () => {
    const marker = `${lockPath(run.home, workspace)}.moving`;
    const id = movingRun(run.home, workspace);
    if (id === undefined) realDisk.create(marker, Buffer.from(run.id));
    else if (id !== run.id) refuseHalfChanged(workspace, id);
    const result = await move(id !== undefined);
    rmSync(marker);
    return result;
  });
}
