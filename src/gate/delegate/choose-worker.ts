import { isAwake } from '../../engine/rules/lifecycle.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { readWorld } from '../../net/actions/site.ts';
import type { Upstreams } from '../../net/proxy/upstreams.ts';
import { getIdentity, listIdentities, loadBundle } from '../../store/home.ts';
import { gatedName } from '../run/conclude.ts';

/** Who writes a delegated answer. */
export interface Worker {
  name: string;
  provider: 'openai' | 'anthropic';
  model: string;
  prompt: string;
}

export interface WorkerChoice {
  /** A local vacant. By default, the best by reputation. */
  to?: string;
  /** Narrows the default choice to the vacants that offer it. */
  capability?: string;
  /** `openai:MODEL` or `anthropic:MODEL`. It replaces the model of `to`, and alone it needs no vacant. */
  substrate?: string;
}

const FORMS = 'openai:MODEL or anthropic:MODEL';

function workerOn(substrate: string, name: string, prompt: string): Worker | undefined {
  const [, provider, model] = /^(openai|anthropic):(.+)$/.exec(substrate) ?? [];
  return model === undefined ? undefined : { name, provider: provider as Worker['provider'], model, prompt };
}

export async function chooseWorker(home: string, choice: WorkerChoice, upstreams: Upstreams): Promise<Worker> {
  const { to, capability, substrate } = choice;
  if (to === undefined && substrate === undefined) return bestWorker(home, capability, upstreams);
  const identity = to === undefined ? undefined : getIdentity(home, to);
  const bundle = identity && loadBundle(identity);
  const spec = substrate ?? bundle!.substrate;
  const worker = workerOn(spec, identity?.name ?? 'delegate', bundle?.prompt ?? '');
  if (worker !== undefined) return worker;
  throw new VacantError('no_model', `"${spec}" is no model to delegate to. Give --substrate ${FORMS}.`, 'usage');
}

/** The highest upper confidence bound, so that an untried vacant gets its turn. Checked work outranks hearsay. */
async function bestWorker(home: string, capability: string | undefined, upstreams: Upstreams): Promise<Worker> {
  const world = await readWorld({ home });
  const { vacants, labels } = world.state;
  const assessment = world.assess();
  const ranked = listIdentities(home).flatMap((identity) => {
    const { substrate, prompt } = loadBundle(identity);
    const [worker, vacant] = [workerOn(substrate, identity.name, prompt), vacants.get(identity.id)];
    if (!worker || !upstreams[worker.provider] || !vacant || !isAwake(vacant)) return [];
    if (capability !== undefined && !vacant.profile.capabilities.includes(capability)) return [];
    const checked = labels.get(gatedName(identity.name));
    return { worker, score: assessment.ucb((checked && vacants.get(checked)) || vacant, {}) };
  });
  const [best] = ranked.sort((a, b) => b.score - a.score);
  if (best !== undefined) return best.worker;
  const wanted = `No local vacant${capability ? ` that offers ${capability}` : ''} is awake on a model in reach`;
  const remedy = `Give --substrate ${FORMS}, or make one with \`vacant init NAME --substrate openai:MODEL\``;
  throw new VacantError('no_worker', `${wanted}. ${remedy}.`, 'usage');
}
