import { VacantError } from '../../log/vacant-error.ts';
import type { ProviderName } from '../../net/proxy/providers.ts';
import type { Occasion } from './coding-agent.ts';

export interface ModelChoice {
  provider: ProviderName;
  /** As the upstream knows it. */
  model: string;
  baseUrl: string;
}

const MAKERS: Record<string, ProviderName> = { anthropic: 'anthropic', google: 'gemini' };

/** For an agent that speaks every protocol: the model's own where it has an upstream, or else OpenAI's. */
export function chooseModel(
  title: string,
  { model: given, providers, proxy }: Occasion,
  own: () => { provider?: string; model?: string },
): ModelChoice {
  const { provider: maker, model } = given === undefined ? own() : { provider: undefined, model: given };
  if (model === undefined) {
    throw new VacantError('no_model', `${title}'s settings name no model. Name one with --model.`, 'usage');
  }
  const byName = /^claude-/.test(model) ? 'anthropic' : /^gemini-/.test(model) ? 'gemini' : undefined;
  const wanted = [maker === undefined ? byName : MAKERS[maker], 'openai' as const, ...providers];
  const provider = wanted.find((name) => name !== undefined && providers.includes(name)) ?? 'openai';
  return { provider, model, baseUrl: proxy.url + (provider === 'gemini' ? '/v1beta' : '/v1') };
}
