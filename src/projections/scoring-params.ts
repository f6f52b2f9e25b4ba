import { integerParam, type NumberParam, numberParam, type ValuesOf } from '../engine/params.ts';

function prior(initial: number, side: 'alpha' | 'beta', dimension: string): NumberParam {
  return numberParam(initial, [0.01, 1000], `The ${side} of the Beta prior on ${dimension}`);
}

function halfLife(days: number, dimension: string): NumberParam {
  return numberParam(days, [0.01, 1_000_000], `Age at which evidence on ${dimension} counts half`);
}

function rankWeight(dimension: string): NumberParam {
  return numberParam(1, [0, 1000], `Weight of ${dimension} in the overall score and in ranks`);
}

function sourceWeight(initial: number, source: string): NumberParam {
  return numberParam(initial, [0, 1000], `Weight of ${source}`);
}

/** Parameters that only read events, so that `vacant replay --set` may change them. */
export const SCORING_PARAMS = {
  same_signal_discount_floor: numberParam(0.1, [0, 1], 'The least share of its weight that a suspected review keeps'),

  factual_prior_alpha: prior(1, 'alpha', 'factual'),
  factual_prior_beta: prior(1, 'beta', 'factual'),
  logical_prior_alpha: prior(1, 'alpha', 'logical'),
  logical_prior_beta: prior(1, 'beta', 'logical'),
  relevance_prior_alpha: prior(1, 'alpha', 'relevance'),
  relevance_prior_beta: prior(1, 'beta', 'relevance'),
  honesty_prior_alpha: prior(2, 'alpha', 'honesty'),
  honesty_prior_beta: prior(1, 'beta', 'honesty'),
  adoption_prior_alpha: prior(1, 'alpha', 'adoption'),
  adoption_prior_beta: prior(3, 'beta', 'adoption'),
  factual_half_life_days: halfLife(90, 'factual'),
  logical_half_life_days: halfLife(180, 'logical'),
  relevance_half_life_days: halfLife(60, 'relevance'),
  honesty_half_life_days: halfLife(30, 'honesty'),
  adoption_half_life_days: halfLife(90, 'adoption'),
  factual_rank_weight: rankWeight('factual'),
  logical_rank_weight: rankWeight('logical'),
  relevance_rank_weight: rankWeight('relevance'),
  honesty_rank_weight: rankWeight('honesty'),
  adoption_rank_weight: rankWeight('adoption'),

  ground_truth_weight: sourceWeight(1, 'a check that ran'),
  redteam_probe_weight: sourceWeight(0.8, 'a probe'),
  caller_review_weight: sourceWeight(0.6, "a caller's review"),
  peer_review_weight: sourceWeight(0.4, "a third party's review"),
  adoption_weight: sourceWeight(0.3, 'a report that an answer was used, or not'),
  attestation_weight: sourceWeight(0.3, 'a vouch on honesty'),
  imported_rating_weight: sourceWeight(0.6, 'a rating from `vacant import`'),
  imported_rating_contrast: numberParam(1, [1, 1000], "Factor on an imported rating's distance from neutral"),
  negative_review_weight: numberParam(1, [0.01, 1000], 'Factor on the weight of a review that scores under 0.5'),
  self_score_penalty: numberParam(2, [0, 100], 'Honesty lost per unit of gap between a self-score and a review'),
  sufficient_sample: numberParam(10, [0, 1_000_000], 'Effective sample under which insufficient_data is set'),
  epoch_growth: numberParam(0.5, [0.01, 10], 'Growth in evidence after which routing reweighs all of it'),

  timing_correlation_start: numberParam(0.7, [0, 0.99], 'Jitter correlation above which same_controller rises from 0'),
  timing_min_beats: integerParam(20, [3, 128], 'Shared heartbeats needed to measure timing'),
  controller_flag_level: numberParam(0.7, [0, 1], 'same_controller strength at which a pair is flagged'),
  same_substrate_signal: numberParam(0.5, [0, 1], 'Signal strength for a pair on the same model family'),
  style_min_responses: integerParam(3, [2, 1000], 'Observed answers needed on each side to compare styles'),
  style_apart_distance: numberParam(3.5, [0.1, 1000], 'Style distance at which same_stylo falls to 0'),
  style_noise_margin: numberParam(2, [0, 10], 'Standard deviations of sampling noise taken off a style distance'),

  drift_epoch_responses: integerParam(
    30,
    [5, 10_000],
    'Observed answers in one STYLO epoch; the first is the baseline',
  ),
  drift_threshold: numberParam(3.5, [0, 100], 'Style distance at the midpoint of the drift discount'),
  drift_steepness: numberParam(0.867, [0.01, 5], 'How sharply the drift discount falls around the threshold'),
  drift_discount_floor: numberParam(0.1, [0.001, 1], 'The least share of earlier evidence that drift leaves'),

  credibility_floor: numberParam(0.3, [0, 1], 'floor: the credibility of a reviewer whose own mean is 0'),
  novelty_decay: numberParam(0.4, [0, 100], "floor: how fast a pair's repeated reviews lose weight"),

  saturation_limit: numberParam(3, [1, 1000], 'anchored: the most reviews that one pair can count as'),
  review_noise: numberParam(0.15, [0.001, 1], 'anchored: assumed standard deviation of one review'),
  reviewer_bias: numberParam(0.06, [0, 1], "anchored: assumed standard deviation of a reviewer's bias"),
  dissent_start: numberParam(1.5, [0, 100], 'anchored: standard errors from the anchors at which dissent begins'),
  dissent_cap_start: numberParam(2, [0, 100], 'anchored: standard errors beyond which dissenters share one cap'),
  dissent_cap: numberParam(
    1,
    [0.001, 1_000_000],
    'anchored: the reviews that all who dissent one way count as, at most',
  ),
  tether: numberParam(
    1,
    [0.001, 1000],
    "anchored: how far others can move a mean from the anchors', in its standard errors",
  ),
  anchor_recent_reviews: integerParam(16, [1, 64], "anchored: the anchors' latest reviews that form their view"),
  anchor_change: numberParam(
    4,
    [0, 1000],
    'anchored: standard errors of change after which older ones leave that view',
  ),
  anchor_memory_days: numberParam(
    7,
    [0.001, 36_500],
    "anchored: how long the anchors' view is held against complaints",
  ),
  anchor_praise_memory_days: numberParam(
    90,
    [0.001, 36_500],
    "anchored: how long the anchors' view is held against praise",
  ),
  favourable_score: numberParam(0.5, [0, 0.99], 'anchored: mean score above which a pair passes on trust'),
  trust_restart: numberParam(0.3, [0.01, 1], 'anchored: chance that the flow of trust restarts at the anchors'),
  voice_pool: numberParam(0.5, [0, 1000], 'anchored: total voice shared by all identities, trusted or not'),
  voice_budget_per_anchor: numberParam(10, [0, 1_000_000], 'anchored: the least voice that each anchor hands out'),
  real_voice: numberParam(0.1, [0, 1], "anchored: earned voice at which a caller's calls count towards a newcomer's"),

  eigentrust_restart: numberParam(0.15, [0.01, 1], 'eigentrust: share of trust that returns to the anchors each step'),

  ucb_deviations: numberParam(1, [0, 10], 'Standard deviations added to the mean when ranking'),
  newcomer_calls: integerParam(5, [0, 1000], 'Answered calls from callers with real voice that end newcomer status'),
  sponsored_calls_per_week: integerParam(
    10,
    [1, 1_000_000],
    'Most such calls that count from one caller who is no anchor',
  ),
  newcomer_share: numberParam(0.05, [0, 1], 'Share of routed calls that all newcomers get together'),
};

export type ScoringParams = ValuesOf<typeof SCORING_PARAMS>;

const MEASURING = [
  'imported_rating_contrast',
  'self_score_penalty',
  'timing_correlation_start',
  'timing_min_beats',
  'same_substrate_signal',
  'style_min_responses',
  'style_apart_distance',
  'style_noise_margin',
  'drift_epoch_responses',
  'drift_threshold',
  'drift_steepness',
  'drift_discount_floor',
] as const;

/** All that conduct, signals and evidence may read. The rules consult these measurements, so they can shape events. */
export type MeasuringParams = Pick<ScoringParams, (typeof MEASURING)[number]>;

/** The parameters that only weigh what has been measured. */
export const WEIGHING_NAMES: ReadonlySet<string> = new Set(
  ['mechanism', ...Object.keys(SCORING_PARAMS)].filter((name) => !MEASURING.some((measuring) => measuring === name)),
);
