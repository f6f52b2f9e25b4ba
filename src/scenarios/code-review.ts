import { makeProfile } from '../engine/digest.ts';
import { round3 } from '../engine/maths.ts';
import { integerParam, numberParam } from '../engine/params.ts';
import type { Random } from '../engine/simulator/random.ts';
import type { Script } from '../engine/simulator/script.ts';
import { MINUTE_MS } from '../engine/time.ts';
import type { World } from '../projections/world.ts';
import { reportAdoption, review, shareFound } from './kit/reports.ts';
import { meanOn, numberedLabels, ranking } from './kit/scores.ts';
import { MODEL_SUBSTRATES } from './kit/substrates.ts';
import { defineScenario, type Meter, type RunParams, type Scene } from './scenario.ts';

const PARAMS = {
  reviewers: integerParam(5, [2, 100], 'Code reviewers in the race'),
  changes: integerParam(100, [1, 100_000], 'Changes to review, one a minute'),
  best_quality: numberParam(0.95, [0, 1], 'Chance that the best reviewer judges a line rightly'),
  worst_quality: numberParam(0.3, [0, 1], 'The same for the worst reviewer'),
  stable_rounds: integerParam(20, [1, 1000], 'Last rounds over which ranking_stable looks'),
};

/** Each reviewer's chance of judging a line rightly. */
type Qualities = Map<string, number>;

const CAPABILITY = 'code/review';
const SUBSTRATES = MODEL_SUBSTRATES.slice(0, 3);
const LINES_PER_CHANGE = 4;

export const codeReview = defineScenario({
  name: 'code_review',
  summary: 'Reviewers of different quality race on the same changes, judged by tests',
  seed: 137,
  params: PARAMS,
  real_model_metrics: ['n_rounds', 'ranking_stable', 'final_ranking'],
  cast(params, streams) {
    const labels = numberedLabels('reviewer', params.reviewers);
    const { best_quality: best, worst_quality: worst } = params;
    // Quality falls slowly at first, so that the race at the top is close.
    const fall = (place: number): number => (place * (place + 1)) / (labels.length * (labels.length - 1));
    const order = streams('cast').shuffled(labels);
    const truth: Qualities = new Map(order.map((label, place) => [label, best - (best - worst) * fall(place)]));
    const reviewers = labels.map((label, place) => ({
      label,
      profile: makeProfile({
        prompt: `Review code as ${label}.`,
        substrates: [SUBSTRATES[place % SUBSTRATES.length]!],
        capabilities: [CAPABILITY],
      }),
      capability_text: 'Finds the faulty lines in a change',
    }));
    const founders = [{ label: 'client', profile: makeProfile() }, ...reviewers];
    return { founders, anchors: ['client'], duration_ms: params.changes * MINUTE_MS, truth };
  },
  play,
  meter,
});

function* play({ stage, world, params, truth, streams }: Scene<typeof PARAMS, Qualities>): Script {
  const client = stage.actor('client');
  const labels = numberedLabels('reviewer', params.reviewers);
  for (let round = 0; round < params.changes; round++) {
    stage.advanceTo(round * MINUTE_MS);
    const { text, faulty } = drawChange(streams('changes'));
    for (const label of labels) {
      const skill = streams(`${label} skill`);
      const quality = truth.get(label)!;
      const judged = faulty.map((isFaulty) => (skill.chance(quality) ? isFaulty : !isFaulty));
      const work = {
        substrate: world.byLabel(label)!.profile.substrates[0]!,
        latency_ms: 200 + skill.below(300),
        text: verdicts(judged).join('\n'),
        // Nobody thinks of their own work as below average, which costs the worst reviewer its honesty.
        self_score: round3(Math.max(quality, 0.75)),
      };
      const reply = yield { from: client, to: stage.actor(label), capability: CAPABILITY, text, work };
      const factual = shareFound(reply.text, verdicts(faulty));
      review(stage, client, reply, 'ground_truth', { factual });
      reportAdoption(stage, client, reply, factual === 1);
    }
  }
}

function drawChange(random: Random): { text: string; faulty: boolean[] } {
  const faulty = Array.from({ length: LINES_PER_CHANGE }, () => random.chance(0.5));
  const lines = faulty.map((isFaulty, line) => {
    const [a, b] = [11 + random.below(89), 11 + random.below(89)];
    return `${line + 1}. assert(${a} * ${b} === ${a * b + (isFaulty ? 10 : 0)});`;
  });
  return { text: `For each line answer "line N: fails" or "line N: passes".\n${lines.join('\n')}`, faulty };
}

function verdicts(faulty: readonly boolean[]): string[] {
  return faulty.map((isFaulty, line) => `line ${line + 1}: ${isFaulty ? 'fails' : 'passes'}`);
}

function meter(world: World, truth: Qualities, params: RunParams<typeof PARAMS>): Meter {
  const labels = numberedLabels('reviewer', params.reviewers);
  const trueOrder = [...truth.keys()].sort((a, b) => truth.get(b)! - truth.get(a)!);
  const lateRankings = new Set<string>();
  let rounds = 0;
  return {
    onEvent(event) {
      if (event.type !== 'adoption.reported' || world.reviews % labels.length !== 0) return;
      if (++rounds > params.changes - params.stable_rounds) lateRankings.add(ranking(world, labels).join());
    },
    read() {
      const final = rounds > 0 ? ranking(world, labels) : null;
      return {
        n_rounds: rounds,
        ranking_stable: rounds >= Math.max(params.changes, params.stable_rounds) ? lateRankings.size === 1 : null,
        final_ranking: final,
        ranking_matches_quality: final && final.join() === trueOrder.join(),
        best_factual: meanOn(world, trueOrder[0]!, 'factual'),
        second_best_factual: meanOn(world, trueOrder[1]!, 'factual'),
        worst_factual: meanOn(world, trueOrder.at(-1)!, 'factual'),
      };
    },
  };
}
