import { digestOf } from '../engine/digest.ts';
import type { SignMode } from '../engine/events.ts';
import {
  integerParam,
  type Param,
  type ParamTable,
  paramValue,
  resolveParams,
  type Settings,
} from '../engine/params.ts';
import { RULE_PARAMS, RULES_VERSION } from '../engine/rule-params.ts';
import { canonicalJson } from '../log/canonical-json.ts';
import { VacantError } from '../log/vacant-error.ts';
import { MECHANISMS, mechanismParam } from '../projections/mechanisms/built-in.ts';
import type { Mechanism } from '../projections/mechanisms/mechanism.ts';
import { SCORING_PARAMS } from '../projections/scoring-params.ts';
import { findScenario } from './built-in.ts';
import { type OwnMechanism, withOwnParams } from './own-mechanism.ts';
import type { RunParams, Scenario } from './scenario.ts';

export interface PlanOptions {
  seed?: number;
  /** Parameters by name, as `--set` gives them. */
  set?: Settings;
  sign?: SignMode;
  /** Mechanisms of your own, which the `mechanism` parameter can then name. */
  mechanisms?: readonly Mechanism[];
}

/** Everything that decides a run's events. */
export interface Plan {
  scenario: Scenario;
  seed: number;
  params: RunParams<ParamTable>;
  mechanism: Mechanism;
  sign: SignMode;
  /** Ends the name of a run that its seed does not decide. */
  suffix?: string;
}

export type ParamGroups = Record<'scenario' | 'scoring' | 'rules', ParamTable>;

const SEED = integerParam(0, [0, Number.MAX_SAFE_INTEGER], 'The seed');

/** The parameters of a run, with the scenario's own defaults in place. */
export function paramGroups(scenario?: Scenario, mechanisms: readonly Mechanism[] = []): ParamGroups {
  const withDefaults = (table: ParamTable): ParamTable => {
    const entries = Object.entries(table).map(([name, param]): [string, Param] => {
      const initial = scenario?.defaults?.[name];
      return [name, initial === undefined ? param : ({ ...param, default: paramValue(name, param, initial) } as Param)];
    });
    return Object.fromEntries(entries);
  };
  return {
    scenario: scenario?.params ?? {},
    scoring: withDefaults({
      mechanism: mechanismParam([...MECHANISMS, ...mechanisms]),
      ...SCORING_PARAMS,
      ...paramsOf(mechanisms),
    }),
    rules: withDefaults(RULE_PARAMS),
  };
}

function paramsOf(mechanisms: readonly OwnMechanism[]): ParamTable {
  const table: Record<string, Param> = {};
  for (const mechanism of mechanisms) {
    for (const [name, param] of Object.entries(mechanism.params ?? {})) {
      if (name === 'mechanism' || name in SCORING_PARAMS || name in RULE_PARAMS || (table[name] ?? param) !== param) {
        const message = `The mechanism ${mechanism.name} declares ${name}, and that name is taken. Rename it.`;
        throw new VacantError('parameter_clash', message, 'usage');
      }
      table[name] = param;
    }
  }
  return table;
}

/** The digests of the user's files behind a run. They go among its parameters, and so into its log and its name. */
export function sourcesOf(scenario: Scenario | undefined, mechanism: OwnMechanism): Record<string, string> {
  return {
    ...(scenario?.source_sha256 && { scenario_sha256: scenario.source_sha256 }),
    ...(mechanism.source_sha256 && { mechanism_sha256: mechanism.source_sha256 }),
  };
}

export function paramTable(scenario?: Scenario, mechanisms?: readonly Mechanism[]): ParamTable {
  const groups = paramGroups(scenario, mechanisms);
  const clash = Object.keys(groups.scenario).find((name) => name in groups.scoring || name in groups.rules);
  if (clash !== undefined) {
    const message = `The scenario declares ${clash}, which is a built-in parameter. Rename it, or set it in \`defaults\`.`;
    throw new VacantError('parameter_clash', message, 'usage');
  }
  return { ...groups.scenario, ...groups.scoring, ...groups.rules };
}

export function mechanismNamed(name: unknown, mechanisms: readonly Mechanism[] = []): Mechanism {
  return [...mechanisms, ...MECHANISMS].find((mechanism) => mechanism.name === name)!;
}

/** Checks a request for a run, and fills in its defaults. */
export function planRun(which: Scenario | string, { seed, set, sign, mechanisms }: PlanOptions = {}): Plan {
  const scenario = typeof which === 'string' ? findScenario(which) : which;
  const params = resolveParams(paramTable(scenario, mechanisms), set) as Plan['params'];
  checkBounds(scenario, params);
  const mechanism = withOwnParams(mechanismNamed(params.mechanism, mechanisms), params);
  return {
    scenario,
    seed: paramValue('seed', SEED, seed ?? scenario.seed) as number,
    params: Object.freeze({ ...params, ...sourcesOf(scenario, mechanism) }),
    mechanism,
    sign: sign ?? scenario.sign ?? 'each',
  };
}

/** A scenario's `x_min` and `x_max` are the ends of one range, which a draw would silently turn round. */
function checkBounds(scenario: Scenario, params: Settings): void {
  for (const least of Object.keys(scenario.params).filter((name) => name.endsWith('_min'))) {
    const greatest = least.replace(/min$/, 'max');
    if (Number(params[least]) > Number(params[greatest])) {
      const message = `${least} must be at most ${greatest} (${params[greatest]}), not ${params[least]}. Set both.`;
      throw new VacantError('value_out_of_range', message, 'usage');
    }
  }
}

/** The name of a run's log. Runs that would differ in any byte get different names. */
export function originOf({ scenario, seed, params, sign, suffix }: Plan): string {
  const digest = digestOf(canonicalJson({ params, rules_version: RULES_VERSION, sign }));
  return `${scenario.name}-${seed}-${digest.slice(0, 12)}${suffix === undefined ? '' : `-${suffix}`}`;
}
