import type { ProtocolName } from '../protocols/protocol.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export type ProviderName = 'openai' | 'anthropic' | 'gemini';

export interface Provider {
  /** Where a key alone leads. */
  defaultUrl: string;
  /** What this provider's clients expect at the end of a base URL. */
  basePath: string;
  urlVariables: string[];
  /** Each key variable with the header that carries it. The agent gets the run's token in the first. */
  keyVariables: Record<string, string>;
  modelVariable: string;
}

/** The one list of variables, both for finding the upstream and for pointing the agent at the proxy. */
export const PROVIDERS: Record<ProviderName, Provider> = {
  openai: {
    defaultUrl: 'https://api.openai.com/v1',
    basePath: '/v1',
    urlVariables: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'],
    keyVariables: { OPENAI_API_KEY: 'authorization', CODEX_API_KEY: 'authorization' },
    modelVariable: 'OPENAI_MODEL',
  },
  anthropic: {
    defaultUrl: 'https://api.anthropic.com',
    basePath: '',
    urlVariables: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_BASE'],
    keyVariables: { ANTHROPIC_API_KEY: 'x-api-key', ANTHROPIC_AUTH_TOKEN: 'authorization' },
    modelVariable: 'ANTHROPIC_MODEL',
  },
  gemini: {
    defaultUrl: 'https://generativelanguage.googleapis.com',
    basePath: '',
    urlVariables: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_BASE_URL'],
    keyVariables: { GEMINI_API_KEY: 'x-goog-api-key', GOOGLE_API_KEY: 'x-goog-api-key' },
    modelVariable: 'GEMINI_MODEL',
  },
};

export const PROVIDER_OF: Record<ProtocolName, ProviderName> = {
  'openai-chat': 'openai',
  'openai-responses': 'openai',
  'anthropic-messages': 'anthropic',
  gemini: 'gemini',
};
