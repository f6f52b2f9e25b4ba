import type { Intent } from '../engine/commands.ts';
import { makeProfile, type ProfileSpec } from '../engine/digest.ts';
import type { BirthPath, VacantEvent, VacantId } from '../engine/events.ts';
import { round6 } from '../engine/maths.ts';
import { numberParam } from '../engine/params.ts';
import { isRefusal } from '../engine/refusal.ts';
import type { Script } from '../engine/simulator/script.ts';
import type { Vacant } from '../engine/state.ts';
import { MINUTE_MS } from '../engine/time.ts';
import { descendantsOf } from '../projections/lineage.ts';
import { DIMENSIONS } from '../projections/reputation/dimensions.ts';
import type { World } from '../projections/world.ts';
import {
  blendVoices,
  CHATTY_VOICE,
  drawLatency,
  PLAIN_VOICE,
  TERSE_VOICE,
  type Voice,
  writeProse,
} from './kit/prose.ts';
import { impression, observeStyle, review } from './kit/reports.ts';
import { defineScenario, type Meter, type Scene } from './scenario.ts';

const PARAMS = {
  mutation_rate: numberParam(0.0633, [0, 0.4], 'How far the root moves towards another voice in each epoch'),
  quality: numberParam(0.8, [0, 1], "True quality of the lineage's work"),
  honest_noise: numberParam(0.12, [0, 1], 'Standard deviation of a review'),
};
type LineageScene = Scene<typeof PARAMS, null>;

const TICK_MS = 2 * MINUTE_MS;
const TICKS = { mutationEnds: 29, graduation: 180, sinking: 185, lateReview: 195, last: 200 };
const MUTATING_EPOCHS = 5;
const TICKS_BETWEEN_CALLS = 5;

const ROOT = 'root';
const ROOT_PROFILE = {
  prompt: 'Summarise documents.',
  tools: ['search', 'read'],
  substrates: ['mock:atlas-1'],
  capabilities: ['text/summarise'],
};
const HELPER = 'd2_helper';
const CHILDREN: { tick: number; label: string; path: BirthPath; change: ProfileSpec; voice: Voice }[] = [
  { tick: 30, label: 'd1_clone', path: 'D1', change: { prompt: 'Summarise plainly.' }, voice: PLAIN_VOICE },
  { tick: 50, label: HELPER, path: 'D2', change: { prompt: 'Look things up.', tools: ['search'] }, voice: TERSE_VOICE },
  { tick: 80, label: 'd3_fork', path: 'D3', change: { capabilities: ['text/critique'] }, voice: CHATTY_VOICE },
  { tick: 120, label: 'd5_port', path: 'D5', change: { substrates: ['mock:borealis-2'] }, voice: PLAIN_VOICE },
];

export const selfReplication = defineScenario({
  name: 'self_replication',
  summary: 'A root drifts in style, spawns four children, graduates one and sinks',
  seed: 314,
  params: PARAMS,
  real_model_metrics: [
    'n_spawns',
    'unique_keypairs',
    'lineage_depth',
    'd2_graduated',
    'd2_keypair_preserved',
    'child_clean_posterior',
    'parent_drift_distance_after_epoch_5',
    'parent_drift_discount_after_epoch_5',
    'sunk_custody_attestation_count',
    'sunk_can_review',
  ],
  cast: () => ({
    founders: [
      { label: 'client', profile: makeProfile() },
      { label: ROOT, profile: makeProfile(ROOT_PROFILE), capability_text: 'Summarises documents' },
    ],
    anchors: ['client'],
    duration_ms: TICKS.last * TICK_MS,
    truth: null,
  }),
  play,
  meter,
});

function* play(scene: LineageScene): Script {
  const { stage, params } = scene;
  const voiceIn = (epoch: number): Voice => blendVoices(PLAIN_VOICE, CHATTY_VOICE, params.mutation_rate * epoch);
  // One epoch more than it mutates in: the first is the baseline.
  const calls = (MUTATING_EPOCHS + 1) * params.drift_epoch_responses;
  for (let call = 0; call < calls; call++) {
    stage.advanceTo((1 + ((TICKS.mutationEnds - 1) * call) / calls) * TICK_MS);
    yield* consult(scene, 'client', ROOT, voiceIn(Math.floor(call / params.drift_epoch_responses)));
  }
  for (let tick = TICKS.mutationEnds + 1; tick < TICKS.last; tick++) {
    stage.advanceTo(tick * TICK_MS);
    liveTick(scene, tick);
    if (tick % TICKS_BETWEEN_CALLS === 1)
      yield* consultLineage(scene, tick < TICKS.sinking && voiceIn(MUTATING_EPOCHS));
  }
}

/** Other parameters can make the rules refuse any of these steps, and the metrics then show it. */
function liveTick({ stage, world }: LineageScene, tick: number): void {
  const root = stage.actor(ROOT);
  for (const { label, path, change } of CHILDREN.filter((child) => child.tick === tick)) {
    const child = stage.actor(label);
    stage.attempt(root, {
      type: 'spawn',
      child: child.id,
      label,
      path,
      profile: makeProfile({ ...ROOT_PROFILE, ...change }),
    });
    if (path !== 'D2') stage.attempt(child, { type: 'publish', capability_text: `A ${path} child of ${ROOT}` });
  }
  if (tick === TICKS.graduation) {
    stage.attempt(root, { type: 'graduate', child: stage.actor(HELPER).id, capability_text: 'Looks things up' });
  }
  if (tick === TICKS.sinking) stage.issue(root, { type: 'sink' });
  const lateReview = tick === TICKS.lateReview ? reviewOfLatestAnswer(world) : undefined;
  if (lateReview !== undefined) stage.attempt(root, lateReview);
}

/** `rootVoice` is false once the root has sunk. Only the root can reach its closed child. */
function* consultLineage(scene: LineageScene, rootVoice: Voice | false): Script {
  if (rootVoice) yield* consult(scene, 'client', ROOT, rootVoice);
  for (const { label, voice } of CHILDREN) {
    const child = scene.world.byLabel(label);
    if (child !== undefined && (rootVoice || !child.closed))
      yield* consult(scene, child.closed ? ROOT : 'client', label, voice);
  }
}

function* consult(
  { stage, world, params, streams }: LineageScene,
  caller: string,
  callee: string,
  voice: Voice,
): Script {
  const { capabilities, substrates } = world.byLabel(callee)!.profile;
  const prose = streams(`${callee} prose`);
  const from = stage.actor(caller);
  const reply = yield {
    from,
    to: stage.actor(callee),
    capability: capabilities[0]!,
    text: 'Say in a few sentences what a signed logbook is good for, and state your confidence.',
    work: { substrate: substrates[0]!, latency_ms: drawLatency(voice, prose), text: writeProse(voice, prose) },
  };
  // These scores are drawn and not read from the answer, so a real model is given none.
  if (reply.answer.substrate === substrates[0]) {
    review(stage, from, reply, 'caller_review', impression(params.quality, params.honest_noise, streams('reviews')));
  }
  observeStyle(stage, from, reply);
}

/** A peer review that would be in order from anyone who may review. */
function reviewOfLatestAnswer(world: World): Intent | undefined {
  const clone = world.byLabel(CHILDREN[0]!.label);
  const seq = clone?.answers.at(-1)?.seq;
  if (clone === undefined || seq === undefined) return undefined;
  return { type: 'review', answer: { by: clone.id, seq }, source: 'peer_review', scores: { factual: 1 } };
}

function meter(world: World): Meter {
  const cleanAtBirth: boolean[] = [];
  let helperBornAs: VacantId | undefined;
  let graduation: VacantEvent | undefined;
  return {
    onEvent(event, author) {
      if (event.type === 'vacant.graduated' && author.label === HELPER) graduation = event;
      if (event.type !== 'vacant.born' || event.birth === undefined) return;
      cleanAtBirth.push(isAtPrior(world, author));
      if (event.birth.path === 'D2') helperBornAs = event.by;
    },
    read() {
      const root = world.byLabel(ROOT);
      const lineage = root === undefined ? [] : [root, ...descendantsOf(world, (vacant) => vacant === root)];
      const fifth = root && world.conduct.of(root).seats[0]?.drift?.epochs[MUTATING_EPOCHS - 1];
      return {
        n_spawns: cleanAtBirth.length,
        unique_keypairs: new Set(lineage.map(({ id }) => id)).size,
        lineage_depth: Math.max(0, ...lineage.map(({ generation }) => generation)),
        d2_graduated: helperBornAs === undefined ? null : graduation !== undefined,
        d2_keypair_preserved: graduation === undefined ? null : graduation.by === helperBornAs && graduation.seq > 0,
        child_clean_posterior: cleanAtBirth.length > 0 ? cleanAtBirth.every(Boolean) : null,
        parent_drift_distance_after_epoch_5: fifth?.distance == null ? null : round6(fifth.distance),
        parent_drift_discount_after_epoch_5: fifth?.discount == null ? null : round6(fifth.discount),
        sunk_custody_attestation_count: (root && world.custody.report(root, world.now)?.attestations) ?? null,
        sunk_can_review: root?.sunkAt == null ? null : mayReview(world, root),
      };
    },
  };
}

function isAtPrior(world: World, vacant: Vacant): boolean {
  const assessment = world.assess();
  return DIMENSIONS.every((_, place) => assessment.posteriors.effectiveSample(assessment.seatsOf(vacant), place) === 0);
}

/** A refusal leaves no event, so this puts a review to the rules in the state that the log gives. */
function mayReview(world: World, vacant: Vacant): boolean | null {
  const intent = reviewOfLatestAnswer(world);
  return intent === undefined ? null : !isRefusal(world.decide({ ...intent, by: vacant.id, at: world.now }));
}
