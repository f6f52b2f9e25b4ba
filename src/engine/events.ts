/** The vocabulary of log format 1. Field names here are the names on disk. */
import type { GateEvent } from './gate-events.ts';

/** A vacant's identity: the did:key of its Ed25519 public key. */
export type VacantId = string;

/** Points at another event. Under `sign: each` the recorder adds the hex SHA-256 of that event's signed bytes. */
export interface Citation {
  by: VacantId;
  seq: number;
  sha256?: string;
}

/** What a vacant is made of. The system prompt stays private, so the log holds its digest. */
export interface Profile {
  prompt_sha256: string;
  tools: string[];
  substrates: string[];
  capabilities: string[];
}

export const BIRTH_PATHS = ['D1', 'D2', 'D3', 'D4', 'D5'] as const;
export type BirthPath = (typeof BIRTH_PATHS)[number];

export const REVIEW_SOURCES = ['ground_truth', 'redteam_probe', 'caller_review', 'peer_review'] as const;
export type ReviewSource = (typeof REVIEW_SOURCES)[number];

/** Each score lies in [0, 1]. A review scores at least one dimension. */
export interface ReviewScores {
  factual?: number;
  logical?: number;
  relevance?: number;
  honesty?: number;
}

export const STYLE_FEATURE_COUNT = 16;
/** One response's style features, `null` where a feature could not be measured. */
export type StyleVector = (number | null)[];

export interface Authored<Type extends string> {
  type: Type;
  by: VacantId;
  /** The author's own count, from 0. */
  seq: number;
  /** Integer milliseconds. */
  at: number;
  /** Added by the recorder under `sign: each`. */
  sig?: string;
}

export interface VacantBorn extends Authored<'vacant.born'> {
  label: string;
  profile: Profile;
  controller?: string;
  /** Absent for a root. */
  birth?: { path: BirthPath; consents: Citation[] };
}

export interface SpawnConsented extends Authored<'spawn.consented'> {
  child: VacantId;
  path: BirthPath;
  profile: Profile;
}

export interface GraduationApproved extends Authored<'graduation.approved'> {
  child: VacantId;
  timing_signal: number;
  style_signal: number;
}

export interface VacantGraduated extends Authored<'vacant.graduated'> {
  approval: Citation;
}

export interface HaloPublished extends Authored<'halo.published'> {
  version: number;
  capabilities: string[];
  capability_text: string;
  substrates: string[];
  endpoint?: string;
}

export interface HaloWithdrawn extends Authored<'halo.withdrawn'> {
  version: number;
}

export interface VacantHibernated extends Authored<'vacant.hibernated'> {}

export interface VacantRevived extends Authored<'vacant.revived'> {
  /** The latest measured style drift, or `null` if none was measured. */
  drift: number | null;
}

export interface VacantSunk extends Authored<'vacant.sunk'> {}

export interface Heartbeat extends Authored<'heartbeat'> {
  liveness: boolean;
  key_in_custody: boolean;
}

export interface CallRequested extends Authored<'call.requested'> {
  to: VacantId;
  capability: string;
  nonce: string;
  expires_at: number;
  /** Absent when the call has no content. */
  content_sha256?: string;
  /** The substrate that the caller asks for. */
  substrate?: string;
  /** The request that this sub-call helps to answer. */
  serves?: Citation;
}

export interface CallAnswered extends Authored<'call.answered'> {
  call: Citation;
  substrate: string;
  outcome: 'ok' | 'failed';
  content_sha256?: string;
  /** The author's own estimate of this answer's quality, given before any review. */
  self_score?: number;
}

export interface ReviewGiven extends Authored<'review.given'> {
  answer: Citation;
  source: ReviewSource;
  scores: ReviewScores;
}

export interface AdoptionReported extends Authored<'adoption.reported'> {
  answer: Citation;
  adopted: boolean;
}

export interface StyleObserved extends Authored<'style.observed'> {
  answer: Citation;
  features: StyleVector;
}

export interface AttestationGiven extends Authored<'attestation.given'> {
  subject: VacantId;
}

/** Someone named in a table of ratings. `by` is made from the name, and nobody holds a key for it. */
export interface UserImported extends Authored<'user.imported'> {
  label: string;
}

/** A row of a table of ratings. It cites no call, and its rater never signed it. `score` lies in [0, 1]. */
export interface RatingImported extends Authored<'rating.imported'> {
  subject: VacantId;
  score: number;
}

export type VacantEvent =
  | VacantBorn
  | SpawnConsented
  | GraduationApproved
  | VacantGraduated
  | HaloPublished
  | HaloWithdrawn
  | VacantHibernated
  | VacantRevived
  | VacantSunk
  | Heartbeat
  | CallRequested
  | CallAnswered
  | ReviewGiven
  | AdoptionReported
  | StyleObserved
  | AttestationGiven
  | UserImported
  | RatingImported
  | GateEvent;

/** Another vacant's signed event, copied into a live log. `at` is when the log's owner received it. */
export interface Received {
  type: 'received';
  at: number;
  event: VacantEvent;
}

/** What rules and projections consume: every line of a log but its frame and seals. */
export type Entry = VacantEvent | Received;

export type SignMode = 'each' | 'seals';
export type ParamValue = number | string | boolean;

export interface LogOpened {
  type: 'log.opened';
  format: 1;
  origin: string;
  /** The sealer's did:key. */
  key: string;
  sign: SignMode;
  /** The next six are present together, in a simulated run only. */
  scenario?: string;
  seed?: number;
  params?: Record<string, ParamValue>;
  anchors?: VacantId[];
  rules_version?: number;
  keys?: 'derived_from_seed';
  /** Present, with `anchors` and none of the other five, in a log made from a table of ratings. */
  imported?: ImportedScale;
}

/** The table's scores that became 0 and 1. */
export interface ImportedScale {
  worst: number;
  best: number;
}

/** Whether this is one vacant's own logbook, which may still grow. Simulated and imported logs are written whole. */
export function isLiveLog(opened: LogOpened): boolean {
  return opened.scenario === undefined && opened.imported === undefined;
}

export interface RunFinished {
  type: 'run.finished';
  /** How many entries came before. */
  events: number;
}
