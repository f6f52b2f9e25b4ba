import { matchName } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Constraint, Goal } from './result.ts';
import type { Sample } from './sample.ts';
import type { Estimate } from './statistics.ts';

export interface GoalSpec {
  maximize?: string;
  minimize?: string;
  /** Bounds on other metrics' means, such as `honest_weight_retained>=0.9`. */
  subjectTo?: readonly string[];
}

export function parseGoal({ maximize, minimize, subjectTo = [] }: GoalSpec): Goal | null {
  const metric = maximize ?? minimize;
  if (metric === undefined && subjectTo.length === 0) return null;
  if (metric === undefined || (maximize !== undefined && minimize !== undefined)) {
    const message = 'A goal takes one of --maximize and --minimize. Bound any other metric with --subject-to.';
    throw new VacantError('bad_goal', message, 'usage');
  }
  return { metric, direction: maximize ? 'maximize' : 'minimize', subject_to: subjectTo.map(parseConstraint) };
}

function parseConstraint(text: string): Constraint {
  const [, metric, relation, bound] = /^([^<>=]+)([<>]=?)(.*\d.*)$/.exec(text.trim()) ?? [];
  if (metric === undefined || !Number.isFinite(Number(bound))) {
    const message = `${JSON.stringify(text)} is no constraint. Write it as 'METRIC>=0.5', in quotes so that the shell leaves > and < alone.`;
    throw new VacantError('bad_goal', message, 'usage');
  }
  return { metric: metric.trim(), relation: relation as Constraint['relation'], bound: Number(bound) };
}

export function metricsOfGoal(goal: Goal | null): string[] {
  return goal === null ? [] : [...new Set([goal.metric, ...goal.subject_to.map(({ metric }) => metric)])];
}

export function metricNamed(given: string, names: readonly string[]): string {
  return matchName(given, names, 'metric', `Those with a mean are ${names.join(', ')}`);
}

/** The goal in the scenario's own spelling. */
export function spellGoal(goal: Goal, names: readonly string[]): Goal {
  const subject_to = goal.subject_to.map((bound) => ({ ...bound, metric: metricNamed(bound.metric, names) }));
  return { ...goal, metric: metricNamed(goal.metric, names), subject_to };
}

export function meetsConstraints({ subject_to }: Goal, sample: Sample): boolean {
  return subject_to.every(({ metric, relation, bound }) => {
    const { mean } = sample.estimate(metric);
    if (mean === null) return false;
    return mean === bound ? relation.endsWith('=') : mean > bound === relation.startsWith('>');
  });
}

/** The indexes of the samples that meet the constraints, best first. Equals keep their order. */
export function rankByGoal(goal: Goal, samples: readonly Sample[]): number[] {
  const means = samples.map((sample) => sample.estimate(goal.metric).mean);
  const feasible = [...samples.keys()].filter(
    (index) => means[index] !== null && meetsConstraints(goal, samples[index]!),
  );
  return feasible.sort((a, b) => signOf(goal) * (means[b]! - means[a]!));
}

/** Whether a paired difference in the objective is, over its whole interval, a change for the worse. */
export function isClearlyWorse(goal: Goal, { ci95 }: Estimate): boolean {
  return ci95?.every((end) => signOf(goal) * end < 0) ?? false;
}

function signOf({ direction }: Goal): number {
  return direction === 'maximize' ? 1 : -1;
}
