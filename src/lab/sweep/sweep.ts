import type { ParamValue } from '../../engine/events.ts';
import type { Settings } from '../../engine/params.ts';
import type { OwnCode } from '../own-code/own-code.ts';
import {
  type GoalSpec,
  isClearlyWorse,
  meetsConstraints,
  metricNamed,
  metricsOfGoal,
  parseGoal,
  rankByGoal,
  spellGoal,
} from './goal.ts';
import { type Axis, axisItems, buildGrid, checkSettings, type Grid, type GridSpec } from './grid.ts';
import { Lab, type LabOptions } from './lab.ts';
import { readDesign } from './read-design.ts';
import { type Best, type Goal, type RunRow, SWEEP_FORMAT, type SweepResult } from './result.ts';
import { byMetric, type Measures, metricNames, type Sample } from './sample.ts';
import { parseSeeds, type Seeds, seedsAfter } from './seeds.ts';
import { storeSweep } from './store.ts';
import { baselinesOf, summarise } from './summarise.ts';

export const DEFAULT_SEEDS = 20;

export interface SweepOptions extends LabOptions, Omit<GridSpec, 'design'>, GoalSpec {
  /** Cells one by one, or the path of a table of them. Each is combined with every combination of `vary`. */
  design?: readonly Settings[] | string;
  /** A count, for the seeds from 1, or a range such as `500:599`. */
  seeds?: number | string;
  /** Each cell is compared with the cell that has these values and otherwise its own. By default, with the first. */
  baseline?: Settings;
  /** Metrics that the caller is going to ask for. A wrong name stops the sweep after one run instead of all. */
  metrics?: readonly string[];
}

export interface Sweep {
  result: SweepResult;
  /** The metrics that are true or false in a run. */
  shares: string[];
  /** A row for each run, by cell and then by seed. */
  rows(): Iterable<RunRow>;
}

/** Plays every cell of a grid on the same seeds. */
export function sweep(options: SweepOptions): Promise<Sweep> {
  return Lab.use(options, (lab) => sweepIn(lab, options));
}

/** `baselineAxis` names a varied parameter whose first value is the baseline. */
export async function sweepIn(
  lab: Lab,
  options: Omit<SweepOptions, 'scenario'>,
  baselineAxis?: string,
): Promise<Sweep> {
  const seeds = parseSeeds(options.seeds ?? DEFAULT_SEEDS);
  const asked = parseGoal(options);
  const set = await lab.own.settings(options.set);
  const vary = await loadAxes(lab.own, options.vary);
  const baseline = await lab.own.settings(options.baseline);
  const design = typeof options.design === 'string' ? readDesign(options.design, lab.table()) : options.design;
  const grid = buildGrid(lab.table(), { set, vary, design });
  const first = baselineAxis === undefined ? {} : { [baselineAxis]: grid.cells[0]![baselineAxis]! };
  const baselines = baselinesOf(grid, checkSettings(lab.table(), { ...first, ...baseline }));
  const settings = grid.cells.map((cell) => ({ ...grid.set, ...cell }));
  const onFirstRun = expectMetrics([...metricsOfGoal(asked), ...(options.metrics ?? [])]);
  const samples = await lab.measure(settings, seeds, { stage: 'sweeping', onFirstRun });

  const names = metricNames(samples);
  const goal = asked && spellGoal(asked, names);
  const result: SweepResult = {
    format: SWEEP_FORMAT,
    id: lab.nameFor({ settings, seeds }),
    scenario: lab.scenario.name,
    seeds: seeds.count,
    first_seed: seeds.first,
    set: grid.set,
    varied: grid.varied,
    sources: lab.sources,
    cells: summarise(grid.cells, samples, baselines),
    goal,
    best: goal && (await chooseBest(lab, goal, grid, samples, seeds)),
  };
  function* rows(): Iterable<RunRow> {
    for (const [cell, sample] of samples.entries()) {
      for (let place = 0; place < seeds.count; place++) {
        const metrics = byMetric(names, (name) => sample.value(name, place));
        const seed = seeds.first + place;
        yield { sweep: result.id, scenario: result.scenario, cell, seed, params: settings[cell]!, metrics };
      }
    }
  }
  if (options.directory !== undefined) storeSweep(options.directory, result, rows());
  return { result, shares: names.filter((name) => samples.some((sample) => sample.isShare(name))), rows };
}

/** A dotted name is left for later: its parent may be `null` in one run and an object in the next. */
export function expectMetrics(wanted: readonly string[]): (measures: Measures) => void {
  return (measures) => {
    for (const name of wanted) if (!name.includes('.')) metricNamed(name, Object.keys(measures));
  };
}

export async function loadAxes(own: OwnCode, vary: GridSpec['vary'] = {}): Promise<Record<string, Axis>> {
  const axes: [string, Axis][] = [];
  for (const [name, axis] of Object.entries(vary)) {
    const values: ParamValue[] = [];
    for (const item of axis === true ? [] : axisItems(axis)) values.push(await own.value(name, item));
    axes.push([name, axis === true || values]);
  }
  return Object.fromEntries(axes);
}

async function chooseBest(lab: Lab, goal: Goal, grid: Grid, samples: Sample[], seeds: Seeds): Promise<Best | null> {
  const [cell, ...others] = rankByGoal(goal, samples);
  if (cell === undefined) return null;
  const [second] = others;
  const fresh = seedsAfter(seeds);
  const finalists = [cell, ...others.slice(0, 1)].map((index) => ({ ...grid.set, ...grid.cells[index] }));
  const [again, rival] = (await lab.measure(finalists, fresh, { stage: 'confirming' })) as [Sample, Sample?];
  const lead = rival && again.difference(goal.metric, rival);
  const constraints_hold = meetsConstraints(goal, again);
  const overtaken = lead !== undefined && meetsConstraints(goal, rival!) && isClearlyWorse(goal, lead);
  return {
    cell,
    params: grid.cells[cell]!,
    metrics: byMetric(metricsOfGoal(goal), (name) => samples[cell]!.estimate(name)),
    ties: others.filter((other) => !isClearlyWorse(goal, samples[other]!.difference(goal.metric, samples[cell]!))),
    confirmed: constraints_hold && !overtaken && again.estimate(goal.metric).n > 0,
    confirmation: {
      seeds: fresh.count,
      first_seed: fresh.first,
      metrics: byMetric(metricsOfGoal(goal), (name) => again.estimate(name)),
      constraints_hold,
      runner_up: lead ? { cell: second!, params: grid.cells[second!]!, difference: lead } : null,
    },
  };
}
