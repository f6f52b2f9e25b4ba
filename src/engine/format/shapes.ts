/** Every line of log format 1. The compiler holds these tables to events.ts, field for field. */
import { isOrigin, type Seal } from '../../log/checkpoint.ts';
import {
  BIRTH_PATHS,
  type Citation,
  type Entry,
  type ImportedScale,
  type LogOpened,
  type Profile,
  REVIEW_SOURCES,
  type ReviewScores,
  type RunFinished,
  type VacantBorn,
  type VacantEvent,
} from '../events.ts';
import { base64Of, digest } from './binary-shapes.ts';
import { GATE_EVENTS } from './gate-shapes.ts';
import {
  choice,
  count,
  flag,
  id,
  list,
  nullable,
  number,
  object,
  optional,
  params,
  type Shape,
  text,
  textThat,
  type UnionShape,
  union,
  type Variants,
} from './shape.ts';

export type Line = Entry | LogOpened | RunFinished | Seal;

export const FORMAT = 1;

const signature = base64Of(64);
const root = base64Of(32);
const names = list(text);
const path = choice(...BIRTH_PATHS);
const score = optional(number);

export const CITATION: Shape<Citation> = object<Citation>({ by: id, seq: count, sha256: optional(digest) });

const profile = object<Profile>({ prompt_sha256: digest, tools: names, substrates: names, capabilities: names });
const authored = { by: id, seq: count, at: count, sig: optional(signature) };

const events: Variants<VacantEvent> = {
  'vacant.born': {
    ...authored,
    label: text,
    profile,
    controller: optional(text),
    birth: optional(object<NonNullable<VacantBorn['birth']>>({ path, consents: list(CITATION) })),
  },
  'spawn.consented': { ...authored, child: id, path, profile },
  'graduation.approved': { ...authored, child: id, timing_signal: number, style_signal: number },
  'vacant.graduated': { ...authored, approval: CITATION },
  'halo.published': {
    ...authored,
    version: count,
    capabilities: names,
    capability_text: text,
    substrates: names,
    endpoint: optional(text),
  },
  'halo.withdrawn': { ...authored, version: count },
  'vacant.hibernated': authored,
  'vacant.revived': { ...authored, drift: nullable(number) },
  'vacant.sunk': authored,
  heartbeat: { ...authored, liveness: flag, key_in_custody: flag },
  'call.requested': {
    ...authored,
    to: id,
    capability: text,
    nonce: text,
    expires_at: count,
    content_sha256: optional(digest),
    substrate: optional(text),
    serves: optional(CITATION),
  },
  'call.answered': {
    ...authored,
    call: CITATION,
    substrate: text,
    outcome: choice('ok', 'failed'),
    content_sha256: optional(digest),
    self_score: score,
  },
  'review.given': {
    ...authored,
    answer: CITATION,
    source: choice(...REVIEW_SOURCES),
    scores: object<ReviewScores>({ factual: score, logical: score, relevance: score, honesty: score }),
  },
  'adoption.reported': { ...authored, answer: CITATION, adopted: flag },
  'style.observed': { ...authored, answer: CITATION, features: list(nullable(number)) },
  'attestation.given': { ...authored, subject: id },
  ...GATE_EVENTS,
  'user.imported': { ...authored, label: text },
  'rating.imported': { ...authored, subject: id, score: number },
};

export const EVENT: UnionShape<VacantEvent> = union<VacantEvent>(events);

const entries: Variants<Entry> = { ...events, received: { at: count, event: EVENT } };

export const ENTRY: UnionShape<Entry> = union<Entry>(entries);

export const LINE: UnionShape<Line> = union<Line>({
  ...entries,
  'log.opened': {
    format: choice(FORMAT),
    origin: textThat('a name of 1 to 255 characters without spaces or "+"', isOrigin),
    key: id,
    sign: choice('each', 'seals'),
    scenario: optional(text),
    seed: optional(number),
    params: optional(params),
    anchors: optional(list(id)),
    rules_version: optional(count),
    keys: optional(choice('derived_from_seed')),
    imported: optional(object<ImportedScale>({ worst: number, best: number })),
  },
  'run.finished': { events: count },
  'log.sealed': { blocks: count, root, sig: signature },
});

const RUN_FIELDS = ['scenario', 'seed', 'params', 'anchors', 'rules_version', 'keys'] as const;

/** The conditions on a header that span its fields. */
export function headerProblem(opened: LogOpened): string | undefined {
  const missing = RUN_FIELDS.filter((name) => opened[name] === undefined);
  if (opened.imported !== undefined) {
    const fits = opened.sign === 'seals' && opened.anchors !== undefined && missing.length === RUN_FIELDS.length - 1;
    return fits ? undefined : 'the header of an imported log has "sign":"seals", anchors, and nothing else of a run';
  }
  if (missing.length === 0 || missing.length === RUN_FIELDS.length) return undefined;
  return `the header of a simulated run also needs ${missing.join(', ')}`;
}
