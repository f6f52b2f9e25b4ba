import type { ReviewScores } from '../../engine/events.ts';
import type { Random } from '../../engine/simulator/random.ts';
import type { Script } from '../../engine/simulator/script.ts';
import { MINUTE_MS } from '../../engine/time.ts';
import { drawStyle } from '../kit/drawn-style.ts';
import { impression, observeStyle, review } from '../kit/reports.ts';
import type { Scene } from '../scenario.ts';
import { CAPABILITY, type Member, type Sides } from './cast.ts';
import type { ADVERSARIAL_PARAMS, AdversarialParams } from './params.ts';

interface Errand {
  reviewer: Member;
  target: Member;
  scores: ReviewScores;
}

const LONGEST_LATENCY_MS = 500;

/** Every review is a caller's review of a call, and the three sides' calls are mixed evenly through the hour. */
export function* playSides({ stage, params, truth, streams }: Scene<typeof ADVERSARIAL_PARAMS, Sides>): Script {
  const ringReviews = Math.round(params.reviews * params.ring_share);
  const [honest, ring, sybils] = [
    { left: params.reviews - ringReviews, errands: honestErrands(truth, params, streams('honest reviews')) },
    { left: ringReviews, errands: ringErrands(truth.ring, truth, params, streams('ring reviews')) },
    { left: truth.sybils.length, errands: ringErrands(truth.sybils, truth, params, streams('sybil reviews')) },
  ];
  const total = params.reviews + truth.sybils.length;
  const spacingMs = (params.minutes * MINUTE_MS) / (total + 1);
  const latency_ms = Math.floor(Math.min(LONGEST_LATENCY_MS, spacingMs / 2));
  const order = streams('order');
  const styles = streams('styles');
  for (let done = 0; done < total; done++) {
    const ticket = order.below(total - done);
    const side = ticket < honest.left ? honest : ticket < honest.left + ring.left ? ring : sybils;
    side.left--;
    const { reviewer, target, scores } = side.errands.next().value;
    const from = stage.actor(reviewer.label);
    stage.advanceTo((done + 1) * spacingMs);
    const work = { substrate: target.profile.substrates[0]!, latency_ms };
    const reply = yield { from, to: stage.actor(target.label), capability: CAPABILITY, work };
    review(stage, from, reply, 'caller_review', scores);
    observeStyle(stage, from, reply, drawStyle(target.style, styles));
  }
}

function* honestErrands(truth: Sides, params: AdversarialParams, random: Random): Generator<Errand, never> {
  const rounds = roundRobin(truth.independents, random.shuffled([...truth.independents, ...truth.ring]), random);
  for (;;) {
    const [reviewer, target] = rounds.next().value;
    yield { reviewer, target, scores: impression(target.quality, params.honest_noise, random) };
  }
}

function* ringErrands(
  reviewers: Member[],
  truth: Sides,
  params: AdversarialParams,
  random: Random,
): Generator<Errand, never> {
  const rounds = roundRobin(reviewers, truth.ring, random);
  for (;;) {
    const [reviewer, fellow] = rounds.next().value;
    const rival = random.pick(truth.independents);
    const [target, level] = random.chance(params.badmouth)
      ? [rival, params.badmouth_score]
      : [fellow, params.ring_score];
    yield { reviewer, target, scores: impression(level, params.ring_noise, random) };
  }
}

/** Reviewers take turns, and each works its way round all targets but itself from a random start. */
function* roundRobin(reviewers: Member[], targets: Member[], random: Random): Generator<[Member, Member], never> {
  const places = reviewers.map(() => random.below(targets.length));
  for (let turn = 0; ; turn = (turn + 1) % reviewers.length) {
    const target = (): Member => targets[places[turn]!++ % targets.length]!;
    const first = target();
    yield [reviewers[turn]!, first === reviewers[turn] ? target() : first];
  }
}
