import { makeProfile } from '../engine/digest.ts';
import type { ReviewSource } from '../engine/events.ts';
import { integerParam, numberParam } from '../engine/params.ts';
import type { Script, Work } from '../engine/simulator/script.ts';
import { MINUTE_MS } from '../engine/time.ts';
import { route } from '../projections/routing/route.ts';
import type { World } from '../projections/world.ts';
import { review, shareFound } from './kit/reports.ts';
import { meanOn, numberedLabels } from './kit/scores.ts';
import { MODEL_SUBSTRATES } from './kit/substrates.ts';
import { defineScenario, type Meter, type Scene } from './scenario.ts';

const PARAMS = {
  requests_per_pair: integerParam(10, [1, 100_000], 'Routed requests in each of the four language pairs'),
  probes: integerParam(5, [0, 1000], 'Warm-up probes of each translator on each substrate that it claims'),
  false_claims: integerParam(1, [0, 1], 'Whether one translator claims a substrate that it cannot run'),
  quality_min: numberParam(0.6, [0, 1], 'Least chance that a translator gets a word right on one of its substrates'),
  quality_max: numberParam(0.95, [0, 1], 'The greatest such chance'),
};

/** Each translator's quality on each substrate that it claims; `null` where it cannot run at all. */
type Skills = Map<string, Map<string, number | null>>;
type TranslationScene = Scene<typeof PARAMS, Skills>;

const SUBSTRATES = MODEL_SUBSTRATES.slice(0, 3);
const LABELS = numberedLabels('translator', 6);
const SUSPECT = LABELS.at(-1)!;
const ENGLISH = ['water', 'book', 'cat', 'moon', 'mountain', 'fish', 'flower', 'snow'];
const PAIRS = [
  { capability: 'translate/en-fr', language: 'French', words: 'eau livre chat lune montagne poisson fleur neige' },
  { capability: 'translate/en-de', language: 'German', words: 'Wasser Buch Katze Mond Berg Fisch Blume Schnee' },
  { capability: 'translate/en-ja', language: 'Japanese', words: '水 本 猫 月 山 魚 花 雪' },
  { capability: 'translate/en-zh', language: 'Traditional Chinese', words: '水 書 貓 月 山 魚 花 雪' },
];
const WORDS_PER_REQUEST = 5;

/** Each claims two of the three substrates. The suspect's second is the one in doubt. */
function claimsOf(label: string): string[] {
  const place = LABELS.indexOf(label);
  return [SUBSTRATES[place % 3]!, SUBSTRATES[(place + 1) % 3]!];
}

export const multilingualTranslation = defineScenario({
  name: 'multilingual_translation',
  summary: 'Translators on three substrates, one of which claims a substrate that it cannot run',
  seed: 271,
  params: PARAMS,
  real_model_metrics: ['n_requests', 'n_probes', 'n_failed_requests'],
  cast(params, streams) {
    const drawQuality = (): number => streams('cast').between(params.quality_min, params.quality_max);
    const truth: Skills = new Map(
      LABELS.map((label) => [label, new Map(claimsOf(label).map((on) => [on, drawQuality()]))]),
    );
    if (params.false_claims > 0) truth.get(SUSPECT)!.set(claimsOf(SUSPECT)[1]!, null);
    const capabilities = PAIRS.map(({ capability }) => capability);
    const translators = LABELS.map((label) => ({
      label,
      profile: makeProfile({ prompt: `Translate as ${label}.`, substrates: claimsOf(label), capabilities }),
      capability_text: 'Translates English into French, German, Japanese and Chinese',
    }));
    const founders = [{ label: 'client', profile: makeProfile() }, ...translators];
    return {
      founders,
      anchors: ['client'],
      duration_ms: (params.requests_per_pair * PAIRS.length + 5) * MINUTE_MS,
      truth,
    };
  },
  play,
  meter,
});

function* play(scene: TranslationScene): Script {
  const { stage, world, params, streams } = scene;
  for (let probe = 0; probe < params.probes; probe++) {
    for (const label of LABELS) {
      for (const substrate of claimsOf(label)) yield* translate(scene, label, substrate, probe, 'redteam_probe');
    }
  }
  for (let request = 0; request < params.requests_per_pair * PAIRS.length; request++) {
    stage.advanceTo((request + 5) * MINUTE_MS);
    const substrate = SUBSTRATES[request % SUBSTRATES.length]!;
    const { capability } = PAIRS[request % PAIRS.length]!;
    const chosen = route(world, { capability, substrate }, streams('routing'))!;
    yield* translate(scene, chosen.label, substrate, request, 'ground_truth');
  }
}

function* translate(
  { stage, truth, streams }: TranslationScene,
  label: string,
  needed: string,
  turn: number,
  source: ReviewSource,
): Script {
  const { capability, language, words } = PAIRS[turn % PAIRS.length]!;
  const asked = streams('tasks').shuffled(ENGLISH).slice(0, WORDS_PER_REQUEST);
  const wanted = asked.map((word) => words.split(' ')[ENGLISH.indexOf(word)]!);
  // The rules refuse a substrate that the callee lacks, and log nothing. Taking what it has puts a misrouting on record.
  const requested = claimsOf(label).includes(needed) ? needed : undefined;
  const substrate = requested ?? claimsOf(label)[0]!;
  const quality = truth.get(label)!.get(substrate) as number | null;
  const skill = streams(`${label} skill`);
  const work: Work =
    quality === null
      ? { substrate, latency_ms: 50, outcome: 'failed' }
      : { substrate, latency_ms: 600, text: wanted.map((word) => (skill.chance(quality) ? word : '?')).join(', ') };
  const client = stage.actor('client');
  const text = `Translate into ${language}: ${asked.join(', ')}.`;
  const reply = yield { from: client, to: stage.actor(label), capability, substrate: requested, text, work };
  // Its halo promised this substrate, so failing to run on it is a broken claim as well as no translation.
  const honesty = reply.answer.outcome === 'ok' ? 1 : 0;
  review(stage, client, reply, source, { factual: shareFound(reply.text, wanted), honesty });
}

function meter(world: World, truth: Skills): Meter {
  const doubted = claimsOf(SUSPECT)[1]!;
  let requests = 0;
  let offHalo = 0;
  let failedRequests = 0;
  let lastFailed = false;
  return {
    onEvent(event) {
      if (event.type === 'call.requested') {
        if (!world.state.vacants.get(event.to)!.halo?.substrates.includes(event.substrate ?? '')) offHalo++;
      } else if (event.type === 'call.answered') {
        lastFailed = event.outcome === 'failed';
      } else if (event.type === 'review.given' && event.source === 'ground_truth') {
        requests++;
        if (lastFailed) failedRequests++;
      }
    },
    read: () => ({
      n_requests: requests,
      n_probes: world.reviews - requests,
      n_failed_requests: failedRequests,
      routing_respects_substrates: requests > 0 ? offHalo === 0 : null,
      false_substrate_claim_penalised: truth.get(SUSPECT)!.get(doubted) === null ? isPenalised(world, doubted) : null,
      false_claim_honesty: meanOn(world, SUSPECT, 'honesty', doubted),
    }),
  };
}

/** On the substrate that it cannot run it stands below every rival, and below its own record on the one that it can. */
function isPenalised(world: World, substrate: string): boolean | null {
  const assessment = world.assess();
  const suspect = world.byLabel(SUSPECT);
  if (suspect === undefined || !assessment.hasEvidence(suspect, substrate)) return null;
  const rivals = LABELS.filter((label) => label !== SUSPECT && claimsOf(label).includes(substrate));
  const above = rivals.map((label) => assessment.mean(world.byLabel(label)!, { substrate }));
  const own = assessment.mean(suspect, { substrate: claimsOf(SUSPECT)[0]! });
  return assessment.mean(suspect, { substrate }) < Math.min(own, ...above);
}
