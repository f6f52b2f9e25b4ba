import { isName } from '../../engine/rules/names.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Substrate } from '../calls/substrate.ts';
import { CLIENT_INHERITED } from './client-inherited.ts';
import { MOCK, mockSubstrate } from './mock.ts';
import { connectionTo, type Environment, modelError, type Provider } from './model-api.ts';

const PROVIDERS = new Map<string, Provider>([
  [
    'openai',
    {
      urlVariable: 'OPENAI_BASE_URL',
      keyVariable: 'OPENAI_API_KEY',
      defaultUrl: 'https://api.openai.com/v1',
      load: () => import('./openai.ts'),
    },
  ],
  [
    'anthropic',
    {
      urlVariable: 'ANTHROPIC_BASE_URL',
      keyVariable: 'ANTHROPIC_API_KEY',
      defaultUrl: 'https://api.anthropic.com',
      load: () => import('./anthropic.ts'),
    },
  ],
]);

export const SUBSTRATE_FORMS = `${MOCK}, ${CLIENT_INHERITED}, openai:MODEL or anthropic:MODEL`;

/** `name` is also what the log records. Addresses and keys come from `env`, and never reach a log. */
export async function openSubstrate(name: string, env: Environment): Promise<Substrate> {
  const [kind = '', ...rest] = isName(name) ? name.split(':') : [];
  if (kind === MOCK) return mockSubstrate(name);
  if (name === CLIENT_INHERITED) return { name, paid: false, answer: refuseWithoutClient };
  const provider = PROVIDERS.get(kind);
  const model = rest.join(':');
  if (provider === undefined || model === '') {
    const hint = 'Ollama, LM Studio and vLLM are openai:MODEL, with OPENAI_BASE_URL set';
    throw new VacantError('unknown_substrate', `A substrate is ${SUBSTRATE_FORMS}, not "${name}". ${hint}.`, 'usage');
  }
  const connection = connectionTo(provider, env);
  const ask = (await provider.load()).connect(model, connection);
  return {
    name,
    paid: connection.key !== undefined,
    async answer({ capability, prompt, text, signal }) {
      // The APIs refuse an empty message, and the capability is then all that the caller has said.
      const completion = await ask({ prompt, text: text.trim() === '' ? capability : text, signal }).catch((error) => {
        throw modelError(error, name, provider, connection);
      });
      if (completion.unfinished === undefined) return { text: completion.text };
      throw new VacantError('answer_unfinished', `${name} stopped before the end (${completion.unfinished}).`);
    },
  };
}

function refuseWithoutClient(): never {
  throw new VacantError('no_model', 'This vacant has no model of its own. Call it over MCP, where it borrows yours.');
}
