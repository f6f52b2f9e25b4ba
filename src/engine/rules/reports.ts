import {
  type AdoptionReported,
  type AttestationGiven,
  REVIEW_SOURCES,
  type ReviewGiven,
  STYLE_FEATURE_COUNT,
  type StyleObserved,
} from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import { type Answer, counterpart, dealingsOf, enrol, type State, type Vacant } from '../state.ts';
import { DAY_MS } from '../time.ts';
import { findBySeq } from './by-seq.ts';
import { isScore } from './calls.ts';
import { checkReach } from './closed-children.ts';
import { canReview } from './lifecycle.ts';
import { noteTime, windowHolds } from './rate-window.ts';

/** What one vacant says about an answer of another. */
export type Report = ReviewGiven | AdoptionReported | StyleObserved;

const REVIEWED = 1;
const ADOPTED = 2;
const STYLED = 4;
const MAX_STYLE_MAGNITUDE = 1000;

function reportBit(type: Report['type']): number {
  return type === 'review.given' ? REVIEWED : type === 'adoption.reported' ? ADOPTED : STYLED;
}

function checkStanding(state: State, judge: Vacant, subject: Vacant, at: number): Refusal | undefined {
  if (judge.id === subject.id) return refuse('self_review', judge.label);
  if (!judge.foreign && !canReview(judge, at, state.rules)) return refuse('cannot_review', judge.label);
  return checkReach(state, judge, subject);
}

export function checkReport(state: State, reporter: Vacant, event: Report): Refusal | undefined {
  const subject = state.vacants.get(event.answer.by);
  const answer = subject && findBySeq(subject.answers, event.answer.seq);
  if (subject === undefined || answer === undefined) return refuse('no_such_answer', reporter.label);
  return (
    checkStanding(state, reporter, subject, event.at) ??
    checkFirstReport(reporter, answer, event) ??
    (event.type === 'review.given' ? checkReview(state, reporter, event) : undefined) ??
    (event.type === 'style.observed' ? checkStyle(reporter, event) : undefined)
  );
}

function checkFirstReport(reporter: Vacant, answer: Answer, event: Report): Refusal | undefined {
  if (answer.caller === reporter.id) {
    return answer.callerReports & reportBit(event.type) ? refuse('already_reported', reporter.label) : undefined;
  }
  if (event.type !== 'review.given' || event.source === 'caller_review')
    return refuse('not_the_caller', reporter.label);
  return answer.otherReviewers?.has(reporter.id) ? refuse('already_reported', reporter.label) : undefined;
}

function checkReview(state: State, reviewer: Vacant, { source, scores, answer, at }: ReviewGiven): Refusal | undefined {
  const { factual, logical, relevance, honesty } = scores;
  const inRange = isScore(factual) && isScore(logical) && isScore(relevance) && isScore(honesty);
  if (!inRange || (factual ?? logical ?? relevance ?? honesty) === undefined || !REVIEW_SOURCES.includes(source)) {
    return refuse('bad_score', reviewer.label);
  }
  if (source !== 'peer_review') return undefined;
  const times = reviewer.dealings?.peerReviewTimes.get(answer.by);
  const spent = windowHolds(times, state.rules.peer_reviews_per_day, DAY_MS, at);
  return spent ? refuse('peer_review_limit', reviewer.label) : undefined;
}

function checkStyle(observer: Vacant, { features }: StyleObserved): Refusal | undefined {
  const valid =
    features.length === STYLE_FEATURE_COUNT &&
    features.every((value) => value === null || Math.abs(value) <= MAX_STYLE_MAGNITUDE);
  return valid ? undefined : refuse('bad_style', observer.label);
}

export function applyReport(state: State, reporter: Vacant, event: Report): void {
  const subject = enrol(state, event.answer.by);
  const answer = findBySeq(subject.answers, event.answer.seq)!;
  if (answer.caller === reporter.id) {
    answer.callerReports |= reportBit(event.type);
  } else {
    answer.otherReviewers ??= new Set();
    answer.otherReviewers.add(reporter.id);
  }
  if (event.type !== 'review.given' || event.source !== 'peer_review') return;
  const { peerReviewTimes } = dealingsOf(reporter);
  const times = peerReviewTimes.get(subject.id) ?? [];
  noteTime(times, state.rules.peer_reviews_per_day, event.at);
  peerReviewTimes.set(subject.id, times);
}

export function checkAttestation(state: State, voucher: Vacant, event: AttestationGiven): Refusal | undefined {
  const subject = counterpart(state, event.subject);
  if (subject === undefined) return refuse('unknown_vacant', event.subject);
  const last = voucher.dealings?.attestedAt.get(subject.id);
  if (last !== undefined && event.at - last < DAY_MS) return refuse('already_attested', voucher.label);
  return checkStanding(state, voucher, subject, event.at);
}

export function applyAttestation(state: State, voucher: Vacant, event: AttestationGiven): void {
  dealingsOf(voucher).attestedAt.set(enrol(state, event.subject).id, event.at);
}
