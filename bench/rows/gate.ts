import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Bench, elapsedMs, type Figure, median } from '../frame.ts';

const FILES_PER_FOLDER = 20;

/** Source files of 0.2 to 16 kB, three folders deep, all tracked by git. */
function writeProject(project: string, files: number): void {
  for (let index = 0; index < files; index++) {
    const leaf = Math.floor(index / FILES_PER_FOLDER);
    const folder = join(project, `package-${Math.floor(leaf / 100)}`, 'src', `part-${leaf % 100}`);
    if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    const lines = 5 * 3 ** (index % 5);
    writeFileSync(
      join(folder, `file-${index}.js`),
      `export const value = ${String(index).padStart(17)};\n`.repeat(lines),
    );
  }
  writeFileSync(join(project, '.gitignore'), 'node_modules/\ndist/\n*.log\n');
  execFileSync('git', ['init', '-q'], { cwd: project });
  // The gate reads the index alone, so the objects need not be written.
  execFileSync('git', ['add', '--intent-to-add', '.'], { cwd: project });
}

export default async function* gate({ vacant, folder }: Bench): AsyncIterable<Figure> {
  const env = { PATH: process.env.PATH, HOME: join(folder, 'home'), VACANT_HOME: join(folder, 'vacant') };
  for (const [files, rounds] of [
    [20_000, 5],
    [200_000, 1],
  ] as const) {
    const project = join(folder, `project-${files}`);
    const copy = join(folder, 'copy');
    writeProject(project, files);
    const run = [vacant, 'run', '--check', 'test -s notes.txt', '--', 'sh', '-c', 'echo done >> notes.txt'];
    const copyMs: number[] = [];
    const gateMs: number[] = [];
    for (let round = 0; round < rounds; round++) {
      // Neither should pay for what the other left unwritten.
      execFileSync('sync');
      copyMs.push(await elapsedMs(() => execFileSync('cp', ['-a', project, copy])));
      execFileSync('rm', ['-rf', copy]);
      execFileSync('sync');
      gateMs.push(await elapsedMs(() => execFileSync(process.execPath, run, { cwd: project, env, stdio: 'pipe' })));
      // Neither is charged for deleting its copy, which the gate does after it has exited.
      while (readdirSync(join(env.VACANT_HOME, 'work')).length > 0) await sleep(20);
    }
    rmSync(project, { recursive: true });
    yield {
      work: `\`vacant run\` on ${files.toLocaleString('en')} files, whole process`,
      value: median(gateMs) / median(copyMs),
      unit: 'times `cp -a`',
      target: files === 20_000 ? { at_most: 1.5 } : undefined,
      detail: `${median(gateMs).toFixed(0)} ms against ${median(copyMs).toFixed(0)} ms`,
    };
  }
}
