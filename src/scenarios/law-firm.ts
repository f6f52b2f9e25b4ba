import { makeProfile } from '../engine/digest.ts';
import type { CallRequested } from '../engine/events.ts';
import { integerParam, numberParam } from '../engine/params.ts';
import { isRefusal, RefusedError } from '../engine/refusal.ts';
import { statusAt } from '../engine/rules/lifecycle.ts';
import type { Script, Work } from '../engine/simulator/script.ts';
import { MINUTE_MS } from '../engine/time.ts';
import type { World } from '../projections/world.ts';
import { CHATTY_VOICE, drawLatency, TERSE_VOICE, writeProse } from './kit/prose.ts';
import { observeStyle, reportAdoption, review, shareFound } from './kit/reports.ts';
import { born, meanOn } from './kit/scores.ts';
import { defineScenario, type Meter, type Scene } from './scenario.ts';

const PARAMS = {
  calls: integerParam(30, [1, 100_000], 'Calls that the client makes, one a minute'),
  search_quality: numberParam(0.9, [0, 1], 'Chance that the patent search cites a patent correctly'),
  drafting_quality: numberParam(0.85, [0, 1], 'Chance that the drafter covers a requested clause'),
};
type LawScene = Scene<typeof PARAMS, null>;

const SUBSTRATE = 'mock:atlas-1';
const FIRM = 'law_firm';
const SEARCH = {
  label: 'patent_search',
  capability: 'legal/patent-search',
  tool: 'patent_database',
  voice: TERSE_VOICE,
};
const DRAFTER = { label: 'clause_drafting', capability: 'legal/clauses', tool: 'clause_library', voice: CHATTY_VOICE };
const HELPERS = [SEARCH, DRAFTER];
const CLAUSES = [
  'indemnity',
  'royalties',
  'termination',
  'sublicensing',
  'warranty',
  'arbitration',
  'territory',
  'audit',
];
const TERMS_PER_TASK = 4;
const ADOPTION_LEVEL = 0.75;

export const lawFirm = defineScenario({
  name: 'law_firm',
  summary: 'A composite answers a client by delegating to two closed children',
  seed: 42,
  params: PARAMS,
  blind: true,
  real_model_metrics: [
    'n_calls',
    'n_sub_calls',
    'sub_calls_in_parent_logbook',
    'closed_children_remained_local',
    'outsider_call_refused',
    'parent_factual',
    'parent_relevance',
  ],
  cast: (params) => ({
    founders: [
      { label: 'client', profile: makeProfile() },
      { label: 'outsider', profile: makeProfile() },
      {
        label: FIRM,
        profile: makeProfile({
          prompt: 'Draft patent licences. Delegate research and clauses.',
          tools: HELPERS.map(({ tool }) => tool),
          substrates: [SUBSTRATE],
          capabilities: ['legal/licence'],
        }),
        capability_text: 'Drafts patent licences',
      },
    ],
    anchors: ['client'],
    duration_ms: (params.calls + 1) * MINUTE_MS,
    truth: null,
  }),
  play,
  meter,
});

function* play(scene: LawScene): Script {
  const { stage, params } = scene;
  for (const { label, capability, tool } of HELPERS) {
    const profile = makeProfile({ prompt: label, tools: [tool], substrates: [SUBSTRATE], capabilities: [capability] });
    stage.issue(stage.actor(FIRM), { type: 'spawn', child: stage.actor(label).id, label, path: 'D2', profile });
  }
  for (let call = 0; call < params.calls; call++) {
    stage.advanceTo(call * MINUTE_MS);
    yield* commission(scene);
  }
  try {
    const work = { substrate: SUBSTRATE, latency_ms: 0 };
    yield { from: stage.actor('outsider'), to: stage.actor(SEARCH.label), capability: SEARCH.capability, work };
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
  }
}

function* commission(scene: LawScene): Script {
  const { stage, params, streams } = scene;
  const tasks = streams('tasks');
  const patents = Array.from({ length: TERMS_PER_TASK }, () => `US${7_000_000 + tasks.below(4_000_000)}`);
  const clauses = tasks.shuffled(CLAUSES).slice(0, TERMS_PER_TASK);
  const client = stage.actor('client');
  const reply = yield {
    from: client,
    to: stage.actor(FIRM),
    capability: 'legal/licence',
    text: `Draft a short licence. Cite ${patents.join(', ')}. Include clauses on ${clauses.join(', ')}.`,
    *work(request): Script<Work> {
      const research = yield* delegate(scene, request, SEARCH, patents, params.search_quality);
      const draft = yield* delegate(scene, request, DRAFTER, clauses, params.drafting_quality);
      return { substrate: SUBSTRATE, latency_ms: 200, text: `${research}\n\n${draft}` };
    },
  };
  const factual = shareFound(reply.text, patents);
  const relevance = shareFound(reply.text, clauses);
  review(stage, client, reply, 'caller_review', { factual, relevance });
  reportAdoption(stage, client, reply, Math.min(factual, relevance) >= ADOPTION_LEVEL);
  observeStyle(stage, client, reply);
}

function* delegate(
  { stage, streams }: LawScene,
  serves: CallRequested,
  { label, capability, voice }: typeof SEARCH,
  terms: string[],
  quality: number,
): Script<string> {
  const firm = stage.actor(FIRM);
  const covered = terms.filter(() => streams(`${label} skill`).chance(quality));
  const prose = streams(`${label} prose`);
  const text = `Covers ${covered.join(', ') || 'nothing'}. ${writeProse(voice, prose)}`;
  const reply = yield {
    from: firm,
    to: stage.actor(label),
    capability,
    text: `Write a short note that covers each of: ${terms.join(', ')}.`,
    serves,
    work: { substrate: SUBSTRATE, latency_ms: drawLatency(voice, prose), text },
  };
  review(stage, firm, reply, 'caller_review', { factual: shareFound(reply.text, terms) });
  observeStyle(stage, firm, reply);
  return reply.text;
}

function meter(world: World): Meter {
  const helperLabels = HELPERS.map(({ label }) => label);
  let subCalls = 0;
  let everListed = false;
  return {
    onEvent(event, author) {
      if (event.type === 'call.requested' && event.serves !== undefined && author.label === FIRM) subCalls++;
      if (author.path === 'D2' && statusAt(author, event.at, world.state.rules) !== 'LOCAL') everListed = true;
    },
    read() {
      const helpers = born(world, helperLabels);
      const helperAnswers = helpers.reduce((sum, { answers }) => sum + answers.length, 0);
      return {
        n_calls: world.byLabel(FIRM)?.answers.length ?? 0,
        n_sub_calls: subCalls,
        sub_calls_in_parent_logbook: helperAnswers > 0 ? subCalls >= helperAnswers : null,
        closed_children_remained_local: helpers.length > 0 ? !everListed : null,
        outsider_call_refused: outsiderIsRefused(world),
        parent_factual: meanOn(world, FIRM, 'factual'),
        parent_relevance: meanOn(world, FIRM, 'relevance'),
      };
    },
  };
}

/** A refusal leaves no event, so this puts the same call to the rules in the state that the log gives. */
function outsiderIsRefused(world: World): boolean | null {
  const [outsider, child] = born(world, ['outsider', SEARCH.label]);
  if (outsider === undefined || child === undefined) return null;
  const at = world.now;
  const { capability } = SEARCH;
  const decision = world.decide({
    type: 'call',
    by: outsider.id,
    at,
    to: child.id,
    capability,
    nonce: '0',
    expires_at: at,
  });
  return isRefusal(decision) && child.answers.every(({ caller }) => caller !== outsider.id);
}
