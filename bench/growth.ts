import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { Bench, Figure } from './frame.ts';

const REPORT_USAGE = `data:text/javascript,import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())))`;

/** A folder that serves one size as the current folder, with `home` in it as VACANT_HOME. */
export function sizeFolder({ folder }: Bench, size: string): string {
  const path = join(folder, size);
  mkdirSync(path, { recursive: true });
  return path;
}

export interface Usage {
  cpu_s: number;
  peak_mib: number;
}

/** Runs the built command, with its stdout in the file `stdout`. */
export function usageOf({ vacant }: Bench, cwd: string, args: readonly string[]): Usage {
  const stdout = openSync(join(cwd, 'stdout'), 'w');
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_USAGE, vacant, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: join(cwd, 'user'), VACANT_HOME: join(cwd, 'home') },
    stdio: ['ignore', stdout, 'pipe', 'pipe'],
  });
  closeSync(stdout);
  if (status !== 0) throw new Error(`vacant ${args.join(' ')} failed: ${output[2]}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(output[3])) as NodeJS.ResourceUsage;
  return { cpu_s: (userCPUTime + systemCPUTime) / 1e6, peak_mib: maxRSS / 1024 };
}

export function growth(work: string, usual: Usage, tenfold: Usage): Figure {
  const text = ({ cpu_s, peak_mib }: Usage): string => `${cpu_s.toFixed(2)} s and ${peak_mib.toFixed(0)} MiB`;
  return {
    work,
    value: tenfold.cpu_s / usual.cpu_s,
    unit: 'times the CPU',
    detail: `${text(usual)}, then ${text(tenfold)}`,
  };
}
