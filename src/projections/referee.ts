import { check } from '../engine/check.ts';
import type { Command, Readings } from '../engine/commands.ts';
import { type Decision, decide } from '../engine/decide.ts';
import type { Entry, LogOpened, VacantEvent, VacantId } from '../engine/events.ts';
import { evolve } from '../engine/evolve.ts';
import { round3 } from '../engine/maths.ts';
import { partReader, type Settings } from '../engine/params.ts';
import { type Refusal, refuse } from '../engine/refusal.ts';
import { RULE_PARAMS } from '../engine/rule-params.ts';
import { type State, stateUnder, type Vacant } from '../engine/state.ts';
import { VacantMap } from '../engine/vacant-map.ts';
import { SCORING_PARAMS, type ScoringParams } from './scoring-params.ts';
import { ConductBook } from './signals/conduct.ts';
import { Signals } from './signals/signals.ts';

export interface RefereeOptions {
  /** Rule and scoring parameters by their exact names. Others, such as a scenario's, are passed over. */
  params?: Settings;
  /** Those whose experience the reader trusts. */
  anchors?: readonly VacantId[];
  /** Whose live log this is. Leave it out for a world that holds everyone's events. */
  owner?: VacantId;
  /** Whether the log was made from a table of ratings. */
  imported?: boolean;
}

/** How to read the log that begins with this line. */
export function optionsFor(opened: LogOpened): RefereeOptions {
  if (opened.imported !== undefined) return { anchors: opened.anchors, imported: true };
  if (opened.scenario === undefined) return { owner: opened.key, anchors: [opened.key] };
  return { params: opened.params, anchors: opened.anchors };
}

const rulesIn = partReader(RULE_PARAMS);
const scoringIn = partReader(SCORING_PARAMS);

/** The rules, together with the measurements that they need. It owns its state and changes it in place. */
export class Referee {
  readonly state: State;
  readonly params: ScoringParams;
  readonly conduct: ConductBook;
  readonly signals: Signals;
  readonly readings: Readings;
  /** The latest time in the log. */
  now = 0;
  /** How many entries have been applied. */
  position = 0;

  /** With a `leader`, it shares that one's state and measurements, and must be given no entries of its own. */
  constructor({ params = {}, anchors = [], imported, owner }: RefereeOptions = {}, leader?: Referee) {
    this.state = leader?.state ?? { ...stateUnder(rulesIn(params), owner ?? null, imported), vacants: new VacantMap() };
    this.params = scoringIn(params);
    this.conduct = leader?.conduct ?? new ConductBook(this.state, this.params, new Set(anchors));
    this.signals = leader?.signals ?? new Signals(this.conduct, this.params, this.state.rules);
    this.readings = {
      timingSignal: (a, b) => rounded(this.signals.timing(this.indexOf(a), this.indexOf(b))),
      styleSignal: (a, b) => rounded(this.signals.sameStylo(this.indexOf(a), this.indexOf(b))),
      drift: (id) => rounded(this.conduct.find(id)?.latestDrift ?? null),
    };
  }

  decide(command: Command): Decision {
    return decide(this.state, command, this.readings);
  }

  /** Decides a command and applies its events. */
  execute(command: Command): Decision {
    const decision = this.decide(command);
    if (Array.isArray(decision)) for (const event of decision) this.apply(event);
    return decision;
  }

  /** Applies an entry from a log if the rules allow it there. */
  admit(entry: Entry): Refusal | undefined {
    const refusal = check(this.state, entry) ?? this.checkReadings(entry);
    if (refusal === undefined) this.apply(entry);
    return refusal;
  }

  /** Applies an entry that is known to keep the rules. */
  apply(entry: Entry): void {
    const { at } = entry;
    this.position++;
    if (at > this.now) this.now = at;
    const author = evolve(this.state, entry);
    // A received event counts from its arrival at the latest: its author's clock cannot date it into the future.
    if (entry.type !== 'received') this.observe(entry, author!, at);
    else if (author !== undefined) this.observe(entry.event, author, Math.min(at, entry.event.at));
  }

  protected observe(event: VacantEvent, author: Vacant, _at: number): void {
    this.conduct.observe(event, author);
  }

  private indexOf(id: VacantId): number {
    return this.state.vacants.get(id)!.index;
  }

  /** Only a world's log holds all that a stated reading was made from. */
  private checkReadings(entry: Entry): Refusal | undefined {
    const { type } = entry;
    if ((type !== 'graduation.approved' && type !== 'vacant.revived') || this.state.owner !== null) return undefined;
    const { readings } = this;
    const agrees =
      type === 'vacant.revived'
        ? entry.drift === readings.drift(entry.by)
        : entry.timing_signal === readings.timingSignal(entry.by, entry.child) &&
          entry.style_signal === readings.styleSignal(entry.by, entry.child);
    return agrees ? undefined : refuse('false_reading', this.state.vacants.get(entry.by)!.label);
  }
}

function rounded(value: number | null): number | null {
  return value === null ? null : round3(value);
}
