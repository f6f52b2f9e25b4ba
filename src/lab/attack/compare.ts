import { matchName, type Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { metricNamed } from '../sweep/goal.ts';
import { type Axis, axisItems, checkSettings } from '../sweep/grid.ts';
import { Lab, type LabOptions } from '../sweep/lab.ts';
import { type Sweep, sweepIn } from '../sweep/sweep.ts';
import type { CompareResult } from './compare-result.ts';
import { judgingMetric } from './damage-metric.ts';

export const COMPARE_SEEDS = 5;

export interface CompareOptions extends LabOptions {
  set?: Settings;
  seeds?: number | string;
  /** Names or paths of mechanisms. All that are loaded by default; the others are measured against the first. */
  between?: Axis;
  /** Names of the scenario's fixed attacks. All by default. */
  attacks?: Exclude<Axis, true>;
  /** By default, each attack's own measure of damage. */
  metric?: string;
}

/** Plays each mechanism against each of a scenario's fixed attacks, as one sweep. */
export function compare(options: CompareOptions): Promise<{ result: CompareResult; sweep: Sweep }> {
  return Lab.use(options, async (lab) => {
    const set = checkSettings(lab.table(), options.set ?? {});
    const attacks = chosenAttacks(lab, set, options);
    const design = attacks.map(({ params }) => params);
    const metrics = attacks.map(({ metric }) => metric);
    const vary = { mechanism: options.between ?? true } as const;
    const sweep = await sweepIn(
      lab,
      { ...options, seeds: options.seeds ?? COMPARE_SEEDS, design, vary, metrics },
      'mechanism',
    );
    const { id, scenario, seeds, first_seed, cells } = sweep.result;

    const rows = attacks.map(({ name, params, metric }) => {
      const played = lab.plan({ ...set, ...params }).params;
      const isPlayed = ([key, value]: [string, unknown]): boolean => key === 'mechanism' || played[key] === value;
      const own = cells.filter((cell) => Object.entries(cell.params).every(isPlayed));
      const shown = metricNamed(metric, Object.keys(cells[0]!.metrics));
      const judging = options.metric ? shown : judgingMetric(own, shown);
      return { own, attack: { name, params, metric: judging, is_damage: !options.metric && judging === shown } };
    });
    const result: CompareResult = {
      scenario,
      seeds,
      first_seed,
      set,
      sweep: id,
      mechanisms: rows[0]!.own.map(({ params }) => String(params.mechanism)),
      attacks: rows.map(({ attack }) => attack),
      cells: rows.flatMap(({ own, attack: { name, metric } }) =>
        own.map(({ params, metrics, difference }) => ({
          mechanism: String(params.mechanism),
          attack: name,
          metric,
          value: metrics[metric]!,
          difference: difference?.metrics[metric] ?? null,
          metrics,
        })),
      ),
    };
    return { result, sweep };
  });
}

function chosenAttacks(
  lab: Lab,
  set: Settings,
  options: CompareOptions,
): { name: string; params: Settings; metric: string }[] {
  const { scenario } = lab;
  const all: Readonly<Record<string, Settings>> = scenario.attacks ?? { none: {} };
  const known = Object.keys(all);
  const hint = `${scenario.name} has ${known.join(', ')}`;
  const names = axisItems(options.attacks ?? known).map((given) => matchName(String(given), known, 'attack', hint));
  if (names.length === 0) throw new VacantError('empty_range', `Name at least one attack. ${hint}.`, 'usage');
  return [...new Set(names)].map((name) => {
    const params = checkSettings(lab.table(), all[name]!);
    const clash = Object.keys(params).find((param) => param in set);
    if (clash !== undefined) {
      const message = `The attack ${name} sets ${clash} itself. Drop --set ${clash}, or pick attacks with --attacks.`;
      throw new VacantError('parameter_repeated', message, 'usage');
    }
    const metric = options.metric ?? scenario.threat?.(lab.plan({ ...set, ...params }).params).damage;
    if (metric === undefined) {
      throw new VacantError(
        'no_attacker',
        `${scenario.name} declares no damage. Name a metric with --metric.`,
        'usage',
      );
    }
    return { name, params, metric };
  });
}
