import type { Entry, LogOpened } from '../engine/events.ts';
import { type ParamTable, paramName, resolveParams, type Settings, settingsFor } from '../engine/params.ts';
import type { Refusal } from '../engine/refusal.ts';
import { RULES_VERSION } from '../engine/rule-params.ts';
import { createStreams } from '../engine/simulator/random.ts';
import { VacantError } from '../log/vacant-error.ts';
import type { Mechanism } from '../projections/mechanisms/mechanism.ts';
import { optionsFor, Referee } from '../projections/referee.ts';
import { World } from '../projections/world.ts';
import { SCENARIOS } from './built-in.ts';
import { type OwnMechanism, withOwnParams } from './own-mechanism.ts';
import { mechanismNamed, type Plan, paramGroups, paramTable, sourcesOf } from './plan.ts';
import { meterOnModel } from './real-model.ts';
import { type RunResult, resultOf } from './result.ts';
import type { Meter, Scenario } from './scenario.ts';

export interface ReplayOptions {
  /** Scoring parameters to read the same events with. */
  set?: Settings;
  /** Scenarios and mechanisms of your own that the log may name. */
  scenarios?: readonly Scenario[];
  mechanisms?: readonly Mechanism[];
}

/** Rebuilds a world from a log's entries, checking the rules as it goes. */
export class Replay {
  readonly world: World;
  /** Absent if the log's scenario is unknown or has changed since: its hidden truth cannot be recovered then. */
  readonly meter: Meter | undefined;
  private readonly opened: LogOpened;
  private readonly params: Settings;
  /** Events answer to the parameters that they were made under, whatever they are rescored with. */
  private readonly referee: Referee;

  constructor(opened: LogOpened, { set = {}, scenarios = [], mechanisms }: ReplayOptions = {}) {
    const known = opened.rules_version === RULES_VERSION ? [...scenarios, ...SCENARIOS] : [];
    const scenario = known.find(
      ({ name, source_sha256 }) => name === opened.scenario && source_sha256 === opened.params?.scenario_sha256,
    );
    const table = paramTable(scenario, mechanisms);
    const rescoring = rescoringOnly(set, table, paramGroups(scenario, mechanisms).scoring);
    if (rescoring.mechanism === undefined) checkOwnMechanism(opened.params ?? {}, mechanisms);
    const params = resolveParams(table, { ...settingsFor(table, opened.params ?? {}), ...rescoring }) as Plan['params'];
    const logged = optionsFor(opened);
    this.opened = opened;
    const mechanism = withOwnParams(mechanismNamed(params.mechanism, mechanisms), params);
    const { mechanism_sha256: _, ...played } = opened.params ?? {};
    this.params = { ...played, ...params, ...sourcesOf(scenario, mechanism) };
    this.world = new World({
      ...logged,
      params,
      mechanism,
      onEvent: (event, author) => this.meter?.onEvent?.(event, author),
    });
    this.referee = Object.keys(rescoring).length > 0 ? new Referee(logged) : this.world;
    const truth = scenario?.cast({ ...params, ...opened.params } as Plan['params'], createStreams(opened.seed!)).truth;
    const meter = scenario?.meter(this.world, truth, params);
    this.meter = meter && opened.params?.real_model !== undefined ? meterOnModel(meter, scenario!) : meter;
  }

  get warning(): string | undefined {
    const { scenario } = this.opened;
    if (scenario === undefined || this.meter !== undefined) return undefined;
    if (this.opened.params?.scenario_sha256 !== undefined) {
      return `The metrics of ${scenario} are left out. To get them, give --load its file as it was when it was played.`;
    }
    return `This version does not hold the scenario ${scenario} as it was played, so its own metrics are left out.`;
  }

  admit(entry: Entry): Refusal | undefined {
    const refusal = this.referee.admit(entry);
    if (refusal === undefined && this.referee !== this.world) this.world.apply(entry);
    return refusal;
  }

  result(log: Omit<RunResult['log'], 'events'>): RunResult {
    const { scenario: name = null, seed = null } = this.opened;
    return resultOf(this.world, this.meter, { name, seed, params: this.params }, log);
  }
}

/** A log never makes its reader run code, and a changed file must not pass its numbers off as the log's. */
function checkOwnMechanism({ mechanism, mechanism_sha256 }: Settings, loaded: readonly OwnMechanism[] = []): void {
  if (mechanism_sha256 === undefined || loaded.some(({ source_sha256 }) => source_sha256 === mechanism_sha256)) return;
  const problem = loaded.some(({ name }) => name === mechanism) ? 'has changed since' : 'is not loaded';
  const advice = 'Give --load the file as it was, or rescore with --set mechanism=NAME';
  const message = `This log was scored by ${mechanism}, whose file ${problem}. ${advice}.`;
  throw new VacantError('mechanism_not_loaded', message, 'usage');
}

/** The parameters and the mechanism with which to read live logbooks. */
export function liveScoring({ set = {}, mechanisms }: ReplayOptions): { params: Settings; mechanism: Mechanism } {
  const table = paramTable(undefined, mechanisms);
  const params = resolveParams(table, rescoringOnly(set, table, paramGroups(undefined, mechanisms).scoring));
  return { params, mechanism: mechanismNamed((params as Plan['params']).mechanism, mechanisms) };
}

function rescoringOnly(set: Settings, all: ParamTable, scoring: ParamTable): Settings {
  const entries = Object.entries(set).map(([given, value]) => {
    const name = paramName(all, given);
    if (Object.hasOwn(scoring, name)) return [name, value];
    const message = `${name} shapes the events themselves, so a log cannot be rescored with it. Use \`vacant demo\`.`;
    throw new VacantError('not_a_scoring_parameter', message, 'usage');
  });
  return Object.fromEntries(entries);
}
