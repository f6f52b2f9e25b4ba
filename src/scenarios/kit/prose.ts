import type { Random } from '../../engine/simulator/random.ts';

/** How a simulated model writes. The last four are chances per sentence. */
export interface Voice {
  sentences: number;
  /** Extra phrases in a sentence. */
  phrases: number;
  latency_ms: number;
  confidence: number;
  hedges: number;
  questions: number;
  lists: number;
  code: number;
}

export const PLAIN_VOICE: Voice = {
  sentences: 6,
  phrases: 1,
  latency_ms: 900,
  confidence: 0.85,
  hedges: 0.1,
  questions: 0.05,
  lists: 0.05,
  code: 0.05,
};

export const CHATTY_VOICE: Voice = {
  sentences: 11,
  phrases: 2,
  latency_ms: 1800,
  confidence: 0.65,
  hedges: 0.5,
  questions: 0.25,
  lists: 0.3,
  code: 0.05,
};

export const TERSE_VOICE: Voice = {
  sentences: 3,
  phrases: 0,
  latency_ms: 300,
  confidence: 0.95,
  hedges: 0,
  questions: 0,
  lists: 0.9,
  code: 0.7,
};

export function blendVoices(from: Voice, to: Voice, share: number): Voice {
  const blended = { ...from };
  for (const trait of Object.keys(from) as (keyof Voice)[]) blended[trait] += share * (to[trait] - from[trait]);
  return blended;
}

const SUBJECTS = [
  'the draft',
  'this claim',
  'the second source',
  'our summary',
  'the record',
  'each term',
  'the filing',
];
const VERBS = ['supports', 'narrows', 'restates', 'depends on', 'rules out', 'extends', 'agrees with', 'answers'];
const OBJECTS = ['the main finding', 'an earlier result', 'the stated scope', 'one open point', 'the usual reading'];
const PHRASES = [
  'in most cases',
  'as the notes show',
  'once the dates are checked',
  'under the present wording',
  'for both parties',
  'without further work',
  'on a strict view',
];
const HEDGES = ['perhaps', 'possibly', 'I think', 'arguably'];
const CODE = ['`lookup(id)`', '`diff --stat`', '`rank(terms)`'];

const MOST_SENTENCES = 24;

/**
 * Real text in a voice, for the style extractor to measure. Every voice takes the same draws, so a small change of voice
 * changes this text a little and shifts no later one.
 */
export function writeProse(voice: Voice, random: Random): string {
  const count = Math.max(1, around(voice.sentences, random));
  const sentences = Array.from({ length: MOST_SENTENCES }, () => sentence(voice, random)).slice(0, count);
  const percent = Math.min(99, Math.round(100 * voice.confidence + random.between(-8, 8)));
  return `${sentences.join('').trim()}\nConfidence: ${percent}%.`;
}

export function drawLatency(voice: Voice, random: Random): number {
  return Math.round(voice.latency_ms * random.between(0.6, 1.4));
}

/** A whole number whose average is `mean`. */
function around(mean: number, random: Random): number {
  return Math.floor(mean * random.between(0.7, 1.3) + random.next());
}

function sentence(voice: Voice, random: Random): string {
  const words = [random.pick(SUBJECTS), random.pick(VERBS), random.pick(OBJECTS)];
  const hedge = random.pick(HEDGES);
  const code = random.pick(CODE);
  if (random.chance(voice.hedges)) words.unshift(hedge);
  if (random.chance(voice.code)) words.push('per', code);
  const clause = [words.join(' '), ...random.shuffled(PHRASES).slice(0, around(voice.phrases, random))].join(', ');
  const text = `${clause[0]!.toUpperCase()}${clause.slice(1)}${random.chance(voice.questions) ? ', or not?' : '.'}`;
  return random.chance(voice.lists) ? `\n- ${text}\n` : `${text} `;
}
