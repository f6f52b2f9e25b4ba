import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Figure, Rows } from './frame.ts';
import { measureV } from './yardstick.ts';

const AREAS: Record<string, () => Promise<{ default: Rows }>> = {
  simulate: () => import('./rows/simulate.ts'),
  verify: () => import('./rows/verify.ts'),
  proxy: () => import('./rows/proxy.ts'),
  sweep: () => import('./rows/sweep.ts'),
  calls: () => import('./rows/calls.ts'),
  data: () => import('./rows/data.ts'),
  gate: () => import('./rows/gate.ts'),
  dashboard: () => import('./rows/dashboard.ts'),
  start: () => import('./rows/start.ts'),
};

/** These take minutes and gigabytes, so they run only when named. */
const LONG_AREAS: typeof AREAS = {
  'scale-runs': () => import('./rows/scale-runs.ts'),
  'scale-home': () => import('./rows/scale-home.ts'),
};
const ALL_AREAS = { ...AREAS, ...LONG_AREAS };

const words = process.argv.slice(2);
if (words[0] === '--area') await runArea(words[1]!);
else if (words.length === 0) runAreas(Object.keys(AREAS));
else runAreas(Object.keys(ALL_AREAS).filter((area) => words.some((word) => area.includes(word))));

function runAreas(areas: string[]): void {
  if (areas.length === 0) throw new Error(`The areas are ${Object.keys(ALL_AREAS).join(', ')}.`);
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  for (const area of areas) {
    const { status } = spawnSync(process.execPath, [process.argv[1]!, '--area', area], { stdio: 'inherit' });
    if (status !== 0) process.exitCode = 1;
  }
}

async function runArea(area: string): Promise<void> {
  const { default: rows } = await ALL_AREAS[area]!();
  const v_ms = await measureV();
  const folder = mkdtempSync(join(tmpdir(), 'vacant-bench-'));
  const vacant = fileURLToPath(new URL('../../bin/vacant.js', import.meta.url));
  console.log(`\n${area} (V = ${(v_ms * 1000).toFixed(1)} µs)`);
  try {
    for await (const figure of rows({ v_ms, folder, vacant })) report(figure);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function report({ work, value, unit, target, detail }: Figure): void {
  const met = target && ('at_least' in target ? value >= target.at_least : value <= target.at_most);
  const bound = target && ('at_least' in target ? `at least ${target.at_least}` : `at most ${target.at_most}`);
  const notes = [bound && `target ${bound}`, detail].filter(Boolean).join('; ');
  const mark = met === undefined ? '' : met ? 'met' : 'MISSED';
  console.log(`  ${mark.padEnd(7)}${work}: ${Number(value.toPrecision(3))} ${unit}${notes && ` (${notes})`}`);
  if (met === false) process.exitCode = 1;
}
