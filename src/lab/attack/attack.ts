import type { ParamValue } from '../../engine/events.ts';
import { paramName, type Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Threat } from '../../scenarios/scenario.ts';
import { metricNamed } from '../sweep/goal.ts';
import { axisValues, checkRuns, checkSettings, type GridSpec } from '../sweep/grid.ts';
import { Lab, type LabOptions } from '../sweep/lab.ts';
import type { Estimates, SweepResult } from '../sweep/result.ts';
import { byMetric, metricNames, type Sample } from '../sweep/sample.ts';
import { parseSeeds, type Seeds, seedsAfter } from '../sweep/seeds.ts';
import type { Estimate } from '../sweep/statistics.ts';
import { expectMetrics } from '../sweep/sweep.ts';
import type { Play, PlaySpace } from './plays.ts';
import { byDamage, search, type Trial } from './search.ts';

export const ATTACK_DEFAULTS = { plays: 120, seeds: 3, confirm: 20 };

export interface AttackOptions extends LabOptions {
  /** The attacker may not change these. */
  set?: Settings;
  /** Other values for a parameter that the attacker chooses, or one more parameter for it to choose. */
  vary?: GridSpec['vary'];
  /** The metric that the attacker raises, and the most that it may spend. The scenario has a default for each. */
  maximize?: string;
  budget?: number;
  /** The most plays to try, and the seeds that each is tried on. */
  plays?: number;
  seeds?: number | string;
  /** How many fresh seeds confirm the winner. */
  confirm?: number;
}

export interface AttackResult {
  scenario: string;
  mechanism: string;
  set: Settings;
  sources: SweepResult['sources'];
  /** The name of the metric that counts as damage. */
  metric: string;
  budget: number;
  unit: string;
  /** `damage` and `metrics` come from the confirmation's seeds, which had no part in the choice. */
  best: Trial & { metrics: Estimates };
  /** The strongest of the scenario's fixed attacks within the budget, on those seeds too. */
  fixed: Trial | null;
  /** The best play's damage less the fixed attack's, paired by seed. */
  gain: Estimate | null;
  confirmation: { seeds: number; first_seed: number };
  /** Every play tried, the most damaging first. The top figures are flattered by luck. */
  search: { seeds: number; first_seed: number; plays: Trial[] };
}

/** So many of the search's best get a second round on other seeds, so that a lucky play does not win. */
const FINALISTS = 5;
const FINAL_SEEDS_FACTOR = 3;

/** Searches the attacker's parameters for the most damage within a budget. */
export function attack(options: AttackOptions): Promise<AttackResult> {
  return Lab.use(options, (lab) => attackIn(lab, options));
}

async function attackIn(lab: Lab, options: AttackOptions): Promise<AttackResult> {
  const { plays = ATTACK_DEFAULTS.plays, confirm = ATTACK_DEFAULTS.confirm } = options;
  const seeds = parseSeeds(options.seeds ?? ATTACK_DEFAULTS.seeds);
  const finalSeeds = seedsAfter(seeds, FINAL_SEEDS_FACTOR * seeds.count);
  const fresh = seedsAfter(finalSeeds, confirm);
  checkRuns(plays + FINALISTS * FINAL_SEEDS_FACTOR, seeds.count);
  checkRuns(2, confirm);
  const given = await lab.own.settings(options.set);
  const set = checkSettings(lab.table(), given);
  const threat = threatOf(lab, set);
  const space = playSpace(lab, set, options);
  let metric = options.maximize ?? threat.damage;

  async function measure(
    tried: readonly Play[],
    on: Seeds,
    stage: string,
    outOf?: [number, number],
  ): Promise<Sample[]> {
    const cells = tried.map((play) => ({ ...set, ...play }));
    const samples = await lab.measure(cells, on, { stage, outOf, onFirstRun: expectMetrics([metric]) });
    metric = metricNamed(metric, metricNames(samples));
    return samples;
  }
  const retried = (trial: Trial, sample: Sample): Trial => ({ ...trial, damage: sample.estimate(metric) });

  const starts = fixedPlays(lab, set, space);
  let done = 0;
  const trials = await search(space, {
    starts,
    plays,
    async measure(tried) {
      const samples = await measure(tried, seeds, 'searching', [done * seeds.count, plays * seeds.count]);
      done += tried.length;
      return samples.map((sample) => sample.estimate(metric));
    },
  });
  if (trials[0]!.damage.mean === null) {
    throw new VacantError('not_measured', `No play measured ${metric}. Name another metric with --maximize.`);
  }

  const fixed = trials.find(({ params }) => starts.some((start) => JSON.stringify(start) === JSON.stringify(params)));
  const finalists = [...new Set([...trials.slice(0, FINALISTS), ...(fixed ? [fixed] : [])])];
  const finals = await measure(
    finalists.map(({ params }) => params),
    finalSeeds,
    'choosing',
  );
  const winner = finalists.map((trial, place) => retried(trial, finals[place]!)).sort(byDamage)[0]!;
  const [best] = (await measure([winner.params], fresh, 'confirming')) as [Sample];
  const isWinner = fixed?.params === winner.params;
  const [reference] = fixed === undefined ? [] : isWinner ? [best] : await measure([fixed.params], fresh, 'comparing');
  return {
    scenario: lab.scenario.name,
    mechanism: lab.plan(set).mechanism.name,
    set,
    sources: lab.sources,
    metric,
    budget: space.budget,
    unit: threat.unit,
    best: { ...retried(winner, best), metrics: byMetric(metricNames([best]), (name) => best.estimate(name)) },
    fixed: reference ? retried(fixed!, reference) : null,
    gain: reference ? best.difference(metric, reference) : null,
    confirmation: { seeds: fresh.count, first_seed: fresh.first },
    search: { seeds: seeds.count, first_seed: seeds.first, plays: trials },
  };
}

function threatOf(lab: Lab, set: Settings): Threat {
  const threat = lab.scenario.threat?.(lab.plan(set).params);
  if (threat !== undefined) return threat;
  const message = `${lab.scenario.name} declares no attacker. Attack adversarial, market, or a scenario with a \`threat\`.`;
  throw new VacantError('no_attacker', message, 'usage');
}

function playSpace(lab: Lab, set: Settings, { vary = {}, budget }: AttackOptions): PlaySpace {
  const table = lab.table();
  const threat = threatOf(lab, set);
  const levers: Record<string, ParamValue[]> = {};
  const asked = new Set(Object.keys(vary).map((given) => paramName(table, given)));
  for (const [given, axis] of Object.entries({ ...threat.choices, ...vary })) {
    const name = paramName(table, given);
    if (name in set && asked.has(name)) {
      throw new VacantError('parameter_repeated', `${name} is both set and varied. Do only one of these.`, 'usage');
    }
    if (!(name in set)) levers[name] = axisValues(table, name, axis).sort((a, b) => Number(a) - Number(b) || 0);
  }
  if (Object.keys(levers).length === 0) {
    const message = 'Every parameter that the attacker could choose is set. Leave one free, or add one with --vary.';
    throw new VacantError('nothing_to_search', message, 'usage');
  }
  // The levers' values are checked already, and the search prices far more plays than it tries.
  const { params } = lab.plan(set);
  return {
    levers,
    budget: budget ?? threat.budget,
    cost: (play) => threat.cost({ ...params, ...play } as typeof params),
    trim(play) {
      // A choice, such as the kind of attack, may decide which of the numbers matter.
      const { choices } = lab.scenario.threat!({ ...params, ...play } as typeof params);
      const matters = (name: string): boolean => name in choices || asked.has(name) || table[name]!.kind === 'choice';
      return Object.fromEntries(
        Object.keys(levers).flatMap((name) => (name in play && matters(name) ? [[name, play[name]!]] : [])),
      );
    },
  };
}

/** The defaults and the scenario's named attacks, as far as they are plays that this attacker could make. */
function fixedPlays(lab: Lab, set: Settings, space: PlaySpace): Play[] {
  const { params } = lab.plan(set);
  const { choices } = threatOf(lab, set);
  const defaults = Object.fromEntries(Object.keys(space.levers).map((name) => [name, params[name]!]));
  const isOpen = ([name, value]: [string, ParamValue]): boolean => {
    const values = space.levers[name];
    if (values === undefined) return params[name] === value;
    // Values that the user listed are a bound. The scenario's own numbers are only suggestions.
    const isSuggestion = typeof value === 'number' && String(values) === String(choices[name]);
    return isSuggestion || values.includes(value);
  };
  const plays = [{}, ...Object.values(lab.scenario.attacks ?? {})].map((fixed) => ({ ...defaults, ...fixed }));
  return plays.filter((play) => Object.entries(play).every(isOpen)).map(space.trim);
}
