import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/engine/simulator/random.ts';
import { STYLE_FEATURES, styleOf } from '../../src/index.ts';
import { driftDiscount } from '../../src/projections/style/drift.ts';
import { StyleMoments } from '../../src/projections/style/moments.ts';
import { CHATTY_VOICE, PLAIN_VOICE, writeProse } from '../../src/scenarios/kit/prose.ts';
import { smallWorld } from './small-world.ts';

const features = (response) =>
  Object.fromEntries(styleOf(response).map((value, at) => [STYLE_FEATURES[at].name, value]));

describe('features', () => {
  test('come from the text', () => {
    const text = 'Maybe it works. Does it?\n- I cannot say.\nConfidence: 80%. I am 60% sure.';
    expect(features({ text, latencies_ms: [0], tool_calls: 0 })).toMatchObject({
      question_share: 0.2,
      hedge_share: 0.2,
      refusal_share: 0.2,
      list_share: 0.333,
      confidence_mean: 0.7,
      confidence_spread: 0.141,
      log_latency_median: 0,
      log_latency_tail: null,
      log_tool_calls: 0,
    });
  });

  test('are read from Chinese too', () => {
    expect(features({ text: '也許可以。真的嗎？' })).toMatchObject({ question_share: 0.5, hedge_share: 0.5 });
  });

  test('are null where there is nothing to measure', () => {
    expect(styleOf({ text: '' }).filter((value) => value !== null)).toEqual([0, 0]);
  });
});

describe('drift', () => {
  function drifting(score, observer = 'anchor') {
    const { world, act, call, review } = smallWorld(['a', 'rival']);
    const random = new Random('prose');
    for (let count = 0; count < 20; count++) review('anchor', 'a', score);
    const epoch = (voice) => {
      for (let count = 0; count < world.params.drift_epoch_responses; count++) {
        const features = styleOf({ text: writeProse(voice, random) });
        act(observer, { type: 'observe_style', answer: call(observer, 'a'), features });
      }
      const assessment = world.assess();
      return assessment.posteriors.effectiveSample(assessment.seatsOf(world.byLabel('a')), 0) / (20 * 0.6);
    };
    epoch(PLAIN_VOICE);
    return epoch;
  }

  test('the discount is 1 at no distance, and falls to its floor', () => {
    const { params } = smallWorld([]).world;
    expect(driftDiscount(0, params)).toBe(1);
    expect(driftDiscount(3.5, params)).toBeCloseTo(0.1 + 0.45 * (1 + Math.exp(-3.5 * 0.867)), 9);
    expect(driftDiscount(100, params)).toBeCloseTo(0.1, 9);
  });

  test('an unchanged vacant keeps its evidence', () => {
    const epoch = drifting(0.9);
    expect(Array.from({ length: 10 }, () => epoch(PLAIN_VOICE)).at(-1)).toBeGreaterThan(0.9);
  });

  test('a change costs a good record once', () => {
    const epoch = drifting(0.9);
    const left = epoch(CHATTY_VOICE);
    expect(left).toBeLessThan(0.2);
    expect(epoch(CHATTY_VOICE)).toBeCloseTo(left, 2);
  });

  test('a change does not wash a bad record', () => {
    expect(drifting(0.1)(CHATTY_VOICE)).toBeCloseTo(1, 9);
  });

  test('a rival cannot erase a record by reporting drift', () => {
    expect(drifting(0.9, 'rival')(CHATTY_VOICE)).toBeCloseTo(1, 9);
  });
});

test('stopping early never changes a distance that is under the limit', () => {
  const vector = fc.array(fc.option(fc.integer({ min: 0, max: 3 })), { minLength: 16, maxLength: 16 });
  const style = fc.tuple(fc.array(vector, { minLength: 2, maxLength: 12 }), fc.nat(3)).map(([vectors, shift]) => {
    const moments = new StyleMoments();
    for (const values of vectors) moments.add(values.map((value) => (value === null ? null : value + shift)));
    return moments;
  });
  fc.assert(
    fc.property(style, style, (a, b) => {
      expect(Math.min(3.5, a.distanceTo(b, 0.5, 2, 3.5))).toBe(Math.min(3.5, a.distanceTo(b, 0.5, 2)));
    }),
    { seed: 1, numRuns: 500 },
  );
});
