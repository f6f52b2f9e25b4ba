import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import type { Settings } from '../../engine/params.ts';
import type { Axis } from '../../lab/sweep/grid.ts';
import type { LabOptions } from '../../lab/sweep/lab.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';
import { type Context, flag, type Values } from '../command.ts';
import { loadFlag, setFlag, settingsFrom, splitAssignment, varFlag } from './settings.ts';

export const workersFlag = flag.integer('workers', 'Threads. Default: one a core', {
  min: 1,
  max: 256,
  placeholder: 'N',
});

export const outFlag = flag.text('out', 'Writes a row for each run to a .csv or .parquet file', {
  placeholder: 'FILE',
});

export const plotFlag = flag.text('plot', 'Draws a chart in an .svg or .html file', { placeholder: 'FILE' });

/** What `sweep`, `compare` and `attack` have in common. */
export const labFlags = {
  set: setFlag,
  load: loadFlag,
  workers: workersFlag,
  queue: flag.text('queue', 'Hands the runs to `vacant worker` through Redis or Valkey', { placeholder: 'URL' }),
  fresh: flag.toggle('fresh', 'Plays every run again, even one that has finished before'),
  directory: varFlag,
};

export function labOptions(
  { scenario, set, load, workers, queue, fresh, directory }: Values<typeof labFlags> & { scenario: string },
  context: Context,
): LabOptions & { set: Settings } {
  const { progress: onProgress, note: onNote } = context;
  const signal = context.stopSignal();
  return { scenario, set: settingsFrom(set), load, workers, queue, fresh, directory, signal, onProgress, onNote };
}

/** The values of a repeated `--vary`. A bare name stands for all its choices. */
export function axesFrom(assignments: readonly string[]): Record<string, Axis> {
  const axes = assignments.map((text): [string, Axis] =>
    text.includes('=') ? splitAssignment('vary', text) : [text, true],
  );
  const twice = axes.find(([name], place) => axes.findIndex(([other]) => other === name) < place)?.[0];
  if (twice === undefined) return Object.fromEntries(axes);
  throw new VacantError(
    'parameter_repeated',
    `${twice} is varied twice. List its values once, as ${twice}=a,b.`,
    'usage',
  );
}

/** Finds a wrong `--out` or `--plot` before the work instead of after it. */
export function checkOutputs({ out, plot, design }: { out?: string; plot?: string; design?: string }): void {
  if (out !== undefined) checkOutput('out', out, ['.csv', '.parquet']);
  if (plot !== undefined) checkOutput('plot', plot, ['.svg', '.html']);
  if (out !== undefined && design !== undefined && resolve(out) === resolve(design)) {
    throw new VacantError('bad_output', `--out would overwrite the design ${design}. Name another file.`, 'usage');
  }
}

function checkOutput(flagName: string, path: string, endings: readonly string[]): void {
  if (!endings.includes(extname(path).toLowerCase())) {
    throw new VacantError('bad_output', `--${flagName} takes a ${endings.join(' or ')} file, not ${path}.`, 'usage');
  }
  let folder = dirname(resolve(path));
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    statSync(`${folder}/.`);
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}
