import type { ReviewScores, ReviewSource, StyleVector } from '../../engine/events.ts';
import { clip01, round3 } from '../../engine/maths.ts';
import type { Actor } from '../../engine/simulator/actor.ts';
import type { Random } from '../../engine/simulator/random.ts';
import type { Reply } from '../../engine/simulator/script.ts';
import { cite, type Stage } from '../../engine/simulator/stage.ts';
import { styleOf } from '../../projections/style/features.ts';

export function review(stage: Stage, by: Actor, reply: Reply, source: ReviewSource, scores: ReviewScores): void {
  stage.report({ type: 'review', by: by.id, at: stage.timeFor(by), answer: cite(reply.answer), source, scores });
}

export function reportAdoption(stage: Stage, by: Actor, reply: Reply, adopted: boolean): void {
  stage.report({ type: 'adopt', by: by.id, at: stage.timeFor(by), answer: cite(reply.answer), adopted });
}

/** Logs the style of the reply's own text, unless a drawn vector is given. */
export function observeStyle(stage: Stage, by: Actor, reply: Reply, drawn?: StyleVector): void {
  const features = drawn ?? styleOf({ text: reply.text, latencies_ms: [reply.latency_ms] });
  stage.report({ type: 'observe_style', by: by.id, at: stage.timeFor(by), answer: cite(reply.answer), features });
}

/** A review that gives one impression, `level` with normal noise, on each of the three dimensions of work. */
export function impression(level: number, noise: number, random: Random): ReviewScores {
  const score = round3(clip01(level + noise * random.normal()));
  return { factual: score, logical: score, relevance: score };
}

/** A check that can run on any model's answer: the share of the wanted terms that the text contains. */
export function shareFound(text: string, terms: readonly string[]): number {
  const folded = text.toLowerCase();
  return round3(terms.filter((term) => folded.includes(term.toLowerCase())).length / terms.length);
}
