import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { openRunWriter } from '../../store/run-writer.ts';
import { readStored, refuseNewer } from '../../store/stored-json.ts';
import { type RunRow, SWEEP_FORMAT, type SweepResult } from './result.ts';

const WRITE_CHARACTERS = 1 << 20;

/** Writes a file whole or not at all, and makes its folder. */
export function writeText(path: string, pieces: Iterable<string>): void {
  const writer = openRunWriter(dirname(path), basename(path));
  try {
    let pending = '';
    for (const piece of pieces) {
      pending += piece;
      if (pending.length < WRITE_CHARACTERS) continue;
      writer.write(Buffer.from(pending));
      pending = '';
    }
    writer.write(Buffer.from(pending));
    writer.commit();
  } finally {
    writer.abandon();
  }
}

export function sweepFolder(directory: string, id: string): string {
  return join(directory, 'sweeps', id);
}

/** `sweep.json` comes last, so a folder that has it is complete. */
export function storeSweep(directory: string, result: SweepResult, rows: Iterable<RunRow>): void {
  const folder = sweepFolder(directory, result.id);
  writeText(join(folder, 'runs.jsonl'), jsonLines(rows));
  writeText(join(folder, 'sweep.json'), jsonLines([result]));
}

function* jsonLines(values: Iterable<object>): Iterable<string> {
  for (const value of values) yield `${JSON.stringify(value)}\n`;
}

/** The ids of the finished sweeps in a folder such as `var`. */
export function listSweeps(directory: string): string[] {
  const ids = existsSync(join(directory, 'sweeps')) ? readdirSync(join(directory, 'sweeps')) : [];
  return ids.filter((id) => existsSync(join(sweepFolder(directory, id), 'sweep.json'))).sort();
}

export function readSweep(directory: string, id: string): SweepResult {
  if (!listSweeps(directory).includes(id)) {
    throw new VacantError('not_found', `There is no finished sweep ${JSON.stringify(id)} in ${directory}.`);
  }
  const path = join(sweepFolder(directory, id), 'sweep.json');
  const result: Partial<SweepResult> = readStored(path);
  refuseNewer(path, result.format, SWEEP_FORMAT);
  if (result.format === SWEEP_FORMAT && Array.isArray(result.cells)) return result as SweepResult;
  throw new VacantError('damaged_sweep', `${path} is damaged. Delete its folder, or run the sweep again.`);
}
