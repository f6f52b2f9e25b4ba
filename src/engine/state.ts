import type { BirthPath, HaloPublished, Profile, SpawnConsented, VacantId } from './events.ts';
import type { GateEvent } from './gate-events.ts';
import { resolveParams, type Settings } from './params.ts';
import { RULE_PARAMS, type RuleParams } from './rule-params.ts';

// Plain objects, arrays and Maps only: immer must be able to draft all of it.

export type Halo = Pick<HaloPublished, 'version' | 'capabilities' | 'capability_text' | 'substrates' | 'endpoint'>;

/** A request that has no answer yet, kept by its caller. */
export interface OpenCall {
  seq: number;
  to: VacantId;
}

/** An answer, kept by its author so that reviews can cite it. */
export interface Answer {
  seq: number;
  caller: VacantId;
  substrate: string;
  /** Which of its three reports the caller has made, one bit each. */
  callerReports: number;
  /** These two are left out where they can be, since a large world holds millions of answers. */
  selfScore?: number;
  otherReviewers?: Set<VacantId>;
}

/** What rate limits and two-party steps need. Most vacants never use it, so it is made on demand. */
export interface Dealings {
  consents: Map<number, Pick<SpawnConsented, 'child' | 'path' | 'profile'>>;
  approvals: Map<number, VacantId>;
  spawnTimes: number[];
  graduationTimes: number[];
  staleBeatTimes: number[];
  peerReviewTimes: Map<VacantId, number[]>;
  attestedAt: Map<VacantId, number>;
  /** The `seq` of the latest hibernation or revival received from it. */
  dormancySeq?: number;
  /** Present once this vacant, which is then a gated run, has opened. */
  gateEvents?: GateEvent[];
}

export interface Vacant {
  id: VacantId;
  /** Order of first appearance. Projections use it to keep their data in arrays. */
  index: number;
  /** Known only through `received` events, so its own rules are not ours to check. */
  foreign: boolean;
  label: string;
  profile: Profile;
  controller: string | null;
  path: BirthPath | null;
  parents: readonly VacantId[];
  /** 1 for a root. */
  generation: number;
  closed: boolean;
  nextSeq: number;
  lastAt: number;
  halo: Halo | null;
  haloVersion: number;
  hibernatedAt: number | null;
  sunkAt: number | null;
  /** Both lists are ordered by `seq`. */
  openCalls: OpenCall[];
  answers: Answer[];
  dealings: Dealings | null;
}

/** The nonces of the requests that a live log's owner has taken, until those requests expire. */
export interface Nonces {
  expiryByCaller: Map<VacantId, Map<string, number>>;
  count: number;
  sweptAt: number;
  /** The latest expiry among forgotten nonces. It keeps their requests out even if the clock is set back. */
  forgottenUntil: number;
}

export interface State {
  rules: RuleParams;
  /** The vacant whose live log this is; `null` for a world that holds everyone's events. */
  owner: VacantId | null;
  /** Whether the log was made from a table of ratings. */
  imported: boolean;
  vacants: Map<VacantId, Vacant>;
  labels: Map<string, VacantId>;
  nonces: Nonces;
}

export function initialState(rules: Settings = {}, owner: VacantId | null = null, imported = false): State {
  return stateUnder(resolveParams(RULE_PARAMS, rules), owner, imported);
}

export function stateUnder(rules: RuleParams, owner: VacantId | null, imported = false): State {
  const nonces: Nonces = { expiryByCaller: new Map(), count: 0, sweptAt: 0, forgottenUntil: -1 };
  return { rules, owner, imported, vacants: new Map(), labels: new Map(), nonces };
}

const UNKNOWN_PROFILE: Profile = { prompt_sha256: '', tools: [], substrates: [], capabilities: [] };
const NO_PARENTS: readonly VacantId[] = [];

/** A vacant of which nothing is known yet but its key. */
export function stranger(state: State, id: VacantId): Vacant {
  return {
    id,
    index: state.vacants.size,
    foreign: state.owner !== null && state.owner !== id,
    label: id,
    profile: UNKNOWN_PROFILE,
    controller: null,
    path: null,
    parents: NO_PARENTS,
    generation: 1,
    closed: false,
    nextSeq: 0,
    lastAt: 0,
    halo: null,
    haloVersion: 0,
    hibernatedAt: null,
    sunkAt: null,
    openCalls: [],
    answers: [],
    dealings: null,
  };
}

/** For rules: a live log may name vacants that it has never met, a world may not. */
export function counterpart(state: State, id: VacantId): Vacant | undefined {
  return state.vacants.get(id) ?? (state.owner === null ? undefined : stranger(state, id));
}

/** For reducers: the vacant with this key, entered in the state if it is new. */
export function enrol(state: State, id: VacantId): Vacant {
  let vacant = state.vacants.get(id);
  if (vacant === undefined) {
    vacant = stranger(state, id);
    state.vacants.set(id, vacant);
  }
  return vacant;
}

export function dealingsOf(vacant: Vacant): Dealings {
  vacant.dealings ??= {
    consents: new Map(),
    approvals: new Map(),
    spawnTimes: [],
    graduationTimes: [],
    staleBeatTimes: [],
    peerReviewTimes: new Map(),
    attestedAt: new Map(),
  };
  return vacant.dealings;
}
