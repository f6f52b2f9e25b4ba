import type { Command } from '../engine/commands.ts';
import { VacantError } from '../log/vacant-error.ts';
import { SCENARIOS } from './built-in.ts';
import type { Plan } from './plan.ts';
import type { Meter, Scenario } from './scenario.ts';

/**
 * The same run with a real model giving the answers. Its header names the model as the parameter `real_model`. No seed
 * decides those answers, so `suffix` keeps its log apart from the last one's.
 */
export function planOnModel(plan: Plan, substrate: string, suffix: string): Plan {
  if (plan.scenario.real_model_metrics === undefined) {
    const others = SCENARIOS.filter((scenario) => scenario.real_model_metrics).map(({ name }) => name);
    const message = `${plan.scenario.name} sets no tasks that a model could answer. These do: ${others.join(', ')}.`;
    throw new VacantError('no_tasks_for_a_model', message, 'usage');
  }
  return { ...plan, params: { ...plan.params, real_model: substrate } as Plan['params'], suffix };
}

/** Every vacant accepts the real model beside its made-up ones, so that each answer can name what gave it. */
export function acceptingModel(command: Command, substrate: string): Command {
  if (command.type !== 'create' && command.type !== 'spawn') return command;
  const { profile } = command;
  return { ...command, profile: { ...profile, substrates: [...new Set([...profile.substrates, substrate])] } };
}

/** A real model does not act out the hidden truth, so a metric that is read against that truth is not measured. */
export function meterOnModel(meter: Meter, { real_model_metrics = [] }: Scenario): Meter {
  return {
    ...meter,
    read: () =>
      Object.fromEntries(
        Object.entries(meter.read()).map(([name, value]) => [name, real_model_metrics.includes(name) ? value : null]),
      ),
  };
}
