import { VacantError } from '../../log/vacant-error.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where a provider's API is, and the key to it. */
export interface Connection {
  baseUrl: string;
  key: string | undefined;
}

export interface Question {
  /** The system prompt; empty for none. */
  prompt: string;
  text: string;
  signal?: AbortSignal;
}

export interface Completion {
  text: string;
  /** Why the model stopped short of a whole answer, if it did. */
  unfinished: string | undefined;
}

export type Ask = (question: Question) => Promise<Completion>;

export interface Provider {
  urlVariable: string;
  keyVariable: string;
  defaultUrl: string;
  /** Loads the maker's SDK, which is too large to load unless it is used. */
  load(): Promise<{ connect(model: string, connection: Connection): Ask }>;
}

/** A server of the user's own may need no key; the maker's always does. */
export function connectionTo({ urlVariable, keyVariable, defaultUrl }: Provider, env: Environment): Connection {
  const baseUrl = env[urlVariable]?.trim() || undefined;
  const key = env[keyVariable]?.trim() || undefined;
  if (baseUrl === undefined && key === undefined) {
    throw new VacantError('no_api_key', `Set ${keyVariable}, or ${urlVariable} for a server of your own.`, 'usage');
  }
  // Neither message quotes the value, which may hold a secret.
  if (key !== undefined && !/^[\x20-\x7e]+$/.test(key)) {
    throw new VacantError('bad_api_key', `${keyVariable} holds a character that no key has. Copy it again.`, 'usage');
  }
  if (baseUrl !== undefined && !(/^https?:\/\/[^/@]+(\/|$)/i.test(baseUrl) && URL.canParse(baseUrl))) {
    const message = `${urlVariable} must be an http:// or https:// URL, without a user name or password.`;
    throw new VacantError('bad_url', message, 'usage');
  }
  return { baseUrl: baseUrl ?? defaultUrl, key };
}

/** A provider may quote the key in its complaint, so the error is rebuilt without it, and without its cause. */
export function modelError(
  error: unknown,
  name: string,
  provider: Provider,
  { baseUrl, key }: Connection,
): VacantError {
  const { status, message } = error as Error & { status?: number };
  const said = (key === undefined ? message : message.replaceAll(key, '[key]')).slice(0, 300).replace(/\.$/, '');
  const variable = status === 401 || status === 403 ? provider.keyVariable : provider.urlVariable;
  const advice = status === undefined || [401, 403, 404].includes(status) ? ` Check ${variable}.` : '';
  return new VacantError('model_failed', `${name} at ${new URL(baseUrl).origin} failed: ${said}.${advice}`);
}
