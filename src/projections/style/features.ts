import type { StyleVector } from '../../engine/events.ts';
import { ln, round3 } from '../../engine/maths.ts';

/**
 * The features in logged order. `resolution` is the least spread that is assumed for each, so that a feature which
 * never varied before cannot make a small change look endless.
 */
export const STYLE_FEATURES = [
  { name: 'log_length', resolution: 0.15 },
  { name: 'type_token_ratio', resolution: 0.04 },
  { name: 'entropy_bits', resolution: 0.15 },
  { name: 'log_sentence_count', resolution: 0.15 },
  { name: 'log_sentence_length', resolution: 0.1 },
  { name: 'punctuation_share', resolution: 0.02 },
  { name: 'question_share', resolution: 0.1 },
  { name: 'list_share', resolution: 0.1 },
  { name: 'code_share', resolution: 0.1 },
  { name: 'hedge_share', resolution: 0.1 },
  { name: 'refusal_share', resolution: 0.1 },
  { name: 'confidence_mean', resolution: 0.05 },
  { name: 'confidence_spread', resolution: 0.05 },
  { name: 'log_latency_median', resolution: 0.25 },
  { name: 'log_latency_tail', resolution: 0.25 },
  { name: 'log_tool_calls', resolution: 0.25 },
] as const;

export interface ObservedResponse {
  text: string;
  /** The waits that the caller saw: one for a whole answer, or one for each chunk of a stream. */
  latencies_ms?: readonly number[];
  tool_calls?: number;
}

/** Style shows long before this many characters, and the rest of a huge answer would only cost time. */
const MAX_CHARACTERS = 100_000;

// Chinese and Japanese have no spaces, so each of their characters counts as a word.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;
const SENTENCE_BREAK = /(?<=[.!?])\s+|(?<=[。！？])|\n/u;
const HAS_WORD = /[\p{L}\p{N}]/u;
const PUNCTUATION = /\p{P}/gu;
const QUESTION = /[?？]$/;
const LIST_ITEM = /^[ \t]*(?:[-*•]|\d{1,3}[.)、])\s/;
const LIST_MARKERS = new RegExp(LIST_ITEM.source, 'gm');
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]{1,500}`/g;
const HEDGE =
  /\b(?:maybe|perhaps|possibly|probably|might|seems?|appears?|likely|unsure|arguably|i think|i believe)\b|可能|也許|也许|或許|或许|大概|似乎/i;
const REFUSAL =
  /\bi (?:cannot|can['’]t|won['’]t|will not|am unable|must decline)\b|\bi['’]m (?:unable|not able)\b|我(?:無法|无法|不能)/i;
const CONFIDENCE =
  /\b(\d{1,3}(?:\.\d{1,3})?) ?% (?:confiden|sure|certain)|(?:confidence|信心)[^\d\n]{0,12}(\d{1,3}(?:\.\d{1,3})?) ?(%?)/gi;

/** The 16 style features of one real response. */
export function styleOf({ text: whole, latencies_ms = [], tool_calls }: ObservedResponse): StyleVector {
  const text = whole.slice(0, MAX_CHARACTERS);
  const words = text.toLowerCase().match(WORD) ?? [];
  const sentences = sentencesOf(text);
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const features = [
    ln(1 + words.length),
    ...vocabulary(words),
    ln(1 + sentences.length),
    ln(words.length / sentences.length),
    (text.match(PUNCTUATION) ?? []).length / text.length,
    shareMatching(sentences, QUESTION),
    shareMatching(lines, LIST_ITEM),
    (text.match(CODE) ?? []).join('').length / text.length,
    shareMatching(sentences, HEDGE),
    shareMatching(sentences, REFUSAL),
    ...statedConfidence(text),
    ...latency(latencies_ms),
    tool_calls === undefined ? Number.NaN : ln(1 + tool_calls),
  ];
  return features.map((value) => (Number.isFinite(value) ? round3(value) : null));
}

function sentencesOf(text: string): string[] {
  return text
    .replace(LIST_MARKERS, '')
    .split(SENTENCE_BREAK)
    .map((sentence) => sentence.trim())
    .filter((sentence) => HAS_WORD.test(sentence));
}

function shareMatching(parts: readonly string[], pattern: RegExp): number {
  return parts.filter((part) => pattern.test(part)).length / parts.length;
}

function vocabulary(words: readonly string[]): [typeTokenRatio: number, entropyBits: number] {
  if (words.length === 0) return [Number.NaN, Number.NaN];
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  let entropy = 0;
  for (const count of counts.values()) entropy -= (count / words.length) * ln(count / words.length);
  return [counts.size / words.length, entropy / Math.LN2];
}

function statedConfidence(text: string): [mean: number, spread: number] {
  const stated = [...text.matchAll(CONFIDENCE)]
    .map(([, percent, number, sign]) => {
      const value = Number(percent ?? number);
      return percent !== undefined || sign === '%' || value > 1 ? value / 100 : value;
    })
    .filter((value) => value <= 1);
  const mean = stated.reduce((sum, value) => sum + value, 0) / stated.length;
  const squares = stated.reduce((sum, value) => sum + (value - mean) * (value - mean), 0);
  return [mean, stated.length < 2 ? Number.NaN : Math.sqrt(squares / (stated.length - 1))];
}

function latency(waitsMs: readonly number[]): [median: number, tail: number] {
  const sorted = Float64Array.from(waitsMs).sort();
  const logQuantile = (quantile: number): number =>
    ln(1 + (sorted[Math.ceil(quantile * sorted.length) - 1] ?? Number.NaN));
  return [logQuantile(0.5), sorted.length < 2 ? Number.NaN : logQuantile(0.95)];
}
