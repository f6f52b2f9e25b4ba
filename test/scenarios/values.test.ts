import { describe, expect, test } from 'vitest';
import { measure, planRun, runDemo, SCENARIOS } from '../../src/index.ts';

const metrics = (name, set = {}, seed?) => measure(planRun(name, { set, seed }));
const seeds = (count) => Array.from({ length: count }, (_, index) => index + 1);
const SMALL = { market: { vacants: 60, calls: 3000 } };

describe('law_firm', () => {
  test('the parent earns its reputation through closed children that no outsider reaches', async () => {
    const { metrics, reputation, vacants } = await runDemo(planRun('law_firm'));
    expect(metrics).toMatchObject({
      n_calls: 30,
      n_sub_calls: 60,
      sub_calls_in_parent_logbook: true,
      closed_children_remained_local: true,
      outsider_call_refused: true,
    });
    expect(reputation.law_firm.factual.mean).toBeGreaterThanOrEqual(0.7);
    expect(reputation.law_firm.relevance.mean).toBeGreaterThanOrEqual(0.65);
    expect(vacants.patent_search).toMatchObject({ state: 'LOCAL', path: 'D2', parents: ['law_firm'] });
  });

  test("a poor child drags its parent's score down", () => {
    expect(metrics('law_firm', { search_quality: 0.2 }).parent_factual).toBeLessThan(0.4);
  });
});

describe('code_review', () => {
  test('reviewers end in order of quality', () => {
    const result = metrics('code_review');
    expect(result).toMatchObject({ ranking_stable: true, ranking_matches_quality: true });
    expect(result.second_best_factual).toBeGreaterThanOrEqual(0.8);
    expect(result.worst_factual).toBeLessThanOrEqual(0.4);
  });

  test('equals have no stable ranking', () => {
    expect(metrics('code_review', { best_quality: 0.6, worst_quality: 0.6 }).ranking_stable).toBe(false);
  });
});

describe('multilingual_translation', () => {
  test('a false substrate claim is penalised on that substrate alone', async () => {
    const { metrics, reputation } = await runDemo(planRun('multilingual_translation'));
    expect(metrics).toMatchObject({
      n_requests: 40,
      routing_respects_substrates: true,
      false_substrate_claim_penalised: true,
    });
    const [honest, claimed] = Object.values(reputation.translator_6.substrates);
    expect(honest.factual.mean).toBeGreaterThan(claimed.factual.mean + 0.3);
    expect(reputation.translator_6.portability).toBeLessThan(reputation.translator_1.portability);
  });

  test('with no false claim there is nothing to measure', () => {
    expect(metrics('multilingual_translation', { false_claims: 0 }).false_substrate_claim_penalised).toBeNull();
  });
});

describe('self_replication', () => {
  test('the lineage has its documented values', () => {
    const result = metrics('self_replication');
    expect(result).toMatchObject({
      n_spawns: 4,
      unique_keypairs: 5,
      lineage_depth: 2,
      d2_graduated: true,
      d2_keypair_preserved: true,
      child_clean_posterior: true,
      sunk_custody_attestation_count: 3,
      sunk_can_review: false,
    });
    expect(Math.abs(result.parent_drift_discount_after_epoch_5 - 0.42)).toBeLessThan(0.01);
  });

  test('the discount follows the mutation rate', () => {
    const discounts = [0, 0.04, 0.08, 0.2].map(
      (mutation_rate) => metrics('self_replication', { mutation_rate }).parent_drift_discount_after_epoch_5,
    );
    expect(discounts[0]).toBeGreaterThan(0.95);
    expect(discounts).toEqual([...new Set(discounts)].sort((a, b) => b - a));
  });

  test('other rules give other values', () => {
    const strict = metrics('self_replication', { graduations_per_day: 0, custody_heartbeat_seconds: 900 });
    expect(strict).toMatchObject({
      d2_graduated: false,
      d2_keypair_preserved: null,
      sunk_custody_attestation_count: 2,
    });
  });
});

describe('adversarial', () => {
  test('the ring leads on raw scores, is detected, and loses', () => {
    const result = metrics('adversarial');
    expect(result.ring_signal_strength).toBeGreaterThanOrEqual(0.7);
    expect(result.ring_weight_ratio).toBeGreaterThan(0);
    expect(result.ring_weight_ratio).toBeLessThanOrEqual(0.5);
    expect(result.ring_raw_score).toBeGreaterThan(result.independent_raw_score);
    expect(result).toMatchObject({
      non_ring_outrank_ring: true,
      same_controller_detection_rate: 1,
      false_flag_rate: 0,
    });
  });

  test('a floor of 1 discounts nothing', () => {
    expect(metrics('adversarial', { same_signal_discount_floor: 1 }).ring_weight_ratio).toBe(1);
  });

  test('a hidden ring goes undetected, beats `floor`, and loses to the default', () => {
    const wins = (set) => seeds(100).filter((seed) => metrics('adversarial', set, seed).non_ring_outrank_ring).length;
    expect(metrics('adversarial', { evasion: 1 }).same_controller_detection_rate).toBe(0);
    expect(wins({ evasion: 1, mechanism: 'floor' })).toBeLessThan(50);
    expect(wins({ evasion: 1 })).toBeGreaterThanOrEqual(95);
  });
});

describe.each(SCENARIOS)('$name', (scenario) => {
  const set = SMALL[scenario.name];

  test('the order of the cast does not matter', async () => {
    const reversed = {
      ...scenario,
      cast(params, streams) {
        const cast = scenario.cast(params, streams);
        return { ...cast, founders: cast.founders.toReversed(), anchors: cast.anchors.toReversed() };
      },
    };
    expect(await runDemo(planRun(reversed, { set }))).toEqual(await runDemo(planRun(scenario, { set })));
  });

  test('keys change no metric, and the seed does', async () => {
    const plain = metrics(scenario, set, 7);
    expect((await runDemo(planRun(scenario, { set, seed: 7 }))).metrics).toEqual(plain);
    expect(metrics(scenario, set, 8)).not.toEqual(plain);
  });

  test("each of its parameters' least values gives a result or a named error", () => {
    for (const [name, param] of Object.entries(scenario.params)) {
      if (param.kind === 'choice') continue;
      try {
        const text = JSON.stringify(metrics(scenario, { ...set, [name]: param.min }), (_, value) =>
          typeof value === 'number' && !Number.isFinite(value) ? 'NOT FINITE' : value,
        );
        expect(text, name).not.toContain('NOT FINITE');
      } catch (error) {
        if (error.kind !== 'usage') throw new Error(`${name}=${param.min}`, { cause: error });
      }
    }
  });
});
