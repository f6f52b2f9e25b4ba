import { VacantError } from '../log/vacant-error.ts';

/** Every way in which the rules say no. */
export const REFUSALS = {
  unknown_vacant: 'no such vacant has been born',
  key_in_use: 'a vacant with this key already exists',
  label_in_use: 'another vacant already has this label',
  not_log_owner: "a live log holds only its owner's events; others must be wrapped as received",
  not_a_live_log: 'only a live log receives events, and only those of other vacants',
  not_imported: 'imported users and ratings belong only in a log that is marked as imported',
  born_in_import: 'no vacant is born in an imported log',
  seq_gap: "seq must be the author's next number",
  bad_time: "time must be whole milliseconds, and no earlier than the author's last event",
  bad_name: 'a name needs 1 to 200 characters, and a list at most 1,000 distinct names',
  bad_profile: 'a profile needs a SHA-256 prompt digest and at least one substrate',
  archived: 'an ARCHIVED vacant writes nothing',
  sunk: 'a SUNK vacant writes only custody heartbeats',
  not_awake: 'only a LOCAL or ACTIVE vacant can do this',
  cannot_review: 'a STALE vacant cannot judge others',
  bad_heartbeat: 'a heartbeat claims custody of the key, and liveness unless the vacant is SUNK',
  not_dormant: 'only a HIBERNATING or STALE vacant can be revived',
  too_few_heartbeats: 'a STALE vacant needs more recent heartbeats to be revived',
  drifted: 'a STALE vacant whose style has drifted cannot be revived',
  closed_child: 'a closed child has no halo and spawns only closed children until it graduates',
  no_halo: 'there is no halo to withdraw',
  bad_halo:
    "a halo takes the next version, has at most 10,000 characters of text, and lists only what its vacant's profile has",
  spawn_limit: 'the parent has reached its spawns for this hour',
  missing_consent: 'a birth needs the matching consent of each parent: two for D4, otherwise one',
  policy_unchanged: 'a D1 child keeps the capabilities and changes the prompt or tools',
  tools_widened: "a D2 child may have only its parent's tools",
  capability_unchanged: 'a D3 child needs a capability that its parent lacks',
  not_same_bundle: 'a D5 child keeps the prompt and tools, on a substrate that its parent lacks',
  not_closed_child: "only a parent's own closed child can graduate",
  graduation_limit: 'the parent has reached its graduations for this day',
  signals_not_measured: 'graduation needs enough shared heartbeats and observed answers to compare child and parent',
  too_like_parent: "the child's timing or style is too close to its parent's",
  missing_approval: "a graduation needs the parent's approval",
  false_reading: 'the stated signal or drift is not what the log shows',
  self_call: 'a vacant cannot call itself',
  not_taking_calls: 'only a LOCAL or ACTIVE vacant takes calls',
  outside_tree: "a closed child talks only within its parent's tree",
  capability_not_offered: 'the vacant does not have this capability',
  substrate_not_accepted: 'the vacant does not accept this substrate',
  expired: 'the request has expired',
  expiry_too_far: 'a request may stay valid for an hour at most',
  nonce_used: 'the caller has already made a request under this nonce',
  wrong_recipient: 'the request is addressed to another vacant',
  no_open_call: 'no such request is waiting for this vacant',
  no_such_answer: 'the cited event is not an answered call',
  self_review: 'a vacant cannot judge itself',
  not_the_caller: 'only the caller can report this',
  already_reported: 'each vacant reports on an answer once',
  peer_review_limit: 'the reviewer has reached its peer reviews of this vacant for this day',
  already_attested: 'a vacant vouches for another at most once a day',
  bad_score: 'a review needs a known source and at least one score, and scores lie from 0 to 1',
  bad_style: 'a style vector has 16 features, each null or from -1000 to 1000',
  gate_out_of_order: 'a gated run opens once, makes its attempts, applies or fails, and is decided, in that order',
  false_verdict: "the verdict, or the applying of the change, does not follow from the run's attempts",
} as const;

export type RefusalName = keyof typeof REFUSALS;

/** Why the rules turned a command or an event down. `refused` is stable; `message` is for people. */
export interface Refusal {
  refused: string;
  message: string;
}

/** `subject` is the vacant or value that the refusal is about. */
export function refuse(name: RefusalName, subject: string): Refusal {
  return { refused: name, message: `${subject}: ${REFUSALS[name]}` };
}

export function isRefusal(outcome: object): outcome is Refusal {
  return 'refused' in outcome;
}

/** A refusal as an exception, for callers that counted on the command. Its `code` is the refusal's name. */
export class RefusedError extends VacantError {
  constructor({ refused, message }: Refusal) {
    super(refused, `Refused (${refused}). ${message}.`);
  }
}

/** The events of a decision, or a RefusedError. */
export function accepted<Event>(decision: Event[] | Refusal): Event[] {
  if (Array.isArray(decision)) return decision;
  throw new RefusedError(decision);
}
