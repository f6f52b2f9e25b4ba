import { unescape as unescapeUrl } from 'node:querystring';
import { VacantError } from '../../log/vacant-error.ts';
import { type Environment, PROVIDERS, type Provider, type ProviderName } from './providers.ts';

export interface Upstream {
  /** Without credentials, and without a version or endpoint at the end where the request brings its own. */
  base: URL;
  /** The headers that authenticate to it. */
  credentials: Record<string, string>;
  /** What the agent must never see. */
  keys: string[];
}

export type Upstreams = Partial<Record<ProviderName, Upstream>>;

/** The key for `--upstream`, in place of the providers' own. */
const OWN_KEY = 'VACANT_UPSTREAM_KEY';

/** The upstream of each provider: `given` (the --upstream flag) for all, or else what the usual variables name. */
export function findUpstreams(env: Environment, given?: string): Upstreams {
  const flag = given === undefined ? undefined : parseBaseUrl(given, '--upstream');
  const upstreams: Upstreams = {};
  for (const [name, provider] of Object.entries(PROVIDERS) as [ProviderName, Provider][]) {
    const urlVariable = provider.urlVariables.find((variable) => env[variable]?.trim());
    const named = urlVariable && parseBaseUrl(env[urlVariable]!, urlVariable);
    const key = flag ? keyForFlag(env, provider, flag, named || undefined) : findKey(env, provider.keyVariables);
    const url = flag ?? (named || (key && new URL(provider.defaultUrl)));
    if (url) upstreams[name] = upstreamAt(url, provider, key);
  }
  if (Object.keys(upstreams).length > 0) return upstreams;
  const variables = Object.values(PROVIDERS).map(({ keyVariables }) => Object.keys(keyVariables)[0]);
  throw new VacantError(
    'no_upstream',
    `No model to call. Set one of ${variables.join(', ')}, or pass --upstream URL, such as http://127.0.0.1:1234/v1.`,
  );
}

export function upstreamOrigins(upstreams: Upstreams): string[] {
  return [...new Set(Object.values(upstreams).map(({ base }) => base.origin))];
}

/** The path and query on the upstream for those that the agent asked of the proxy. */
export function upstreamPath({ base }: Upstream, provider: ProviderName, target: string): string {
  const path = base.pathname.replace(/\/$/, '') + target.slice(PROVIDERS[provider].basePath.length);
  return base.search ? `${path}${target.includes('?') ? '&' : '?'}${base.search.slice(1)}` : path;
}

interface Key {
  header: string;
  value: string;
}

function findKey(env: Environment, variables: Record<string, string>): Key | undefined {
  for (const [variable, header] of Object.entries(variables)) {
    const value = env[variable]?.trim();
    if (!value) continue;
    if (/^[ -~]+$/.test(value)) return { header, value };
    throw new VacantError('bad_key', `${variable} holds a line break or a character that no key has.`, 'usage');
  }
  return undefined;
}

/** A key that is known to be for another server is not sent to the one on the command line. */
function keyForFlag(env: Environment, provider: Provider, flag: URL, named: URL | undefined): Key | undefined {
  const own = findKey(env, { [OWN_KEY]: Object.values(provider.keyVariables)[0]! });
  const maker = Object.values(PROVIDERS).find(({ defaultUrl }) => new URL(defaultUrl).origin === flag.origin);
  const elsewhere = named ? named.origin !== flag.origin : maker !== undefined && maker !== provider;
  return own ?? (elsewhere ? undefined : findKey(env, provider.keyVariables));
}

function upstreamAt(url: URL, { basePath }: Provider, key: Key | undefined): Upstream {
  const base = new URL(url);
  const path = base.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  base.pathname = basePath ? path || basePath : path.replace(/\/v1(beta|alpha)?$/, '');
  base.username = base.password = '';
  const credentials: Record<string, string> = {};
  const keys = [...base.searchParams].filter(([name]) => /key|token|sig|code/i.test(name)).map(([, value]) => value);
  if (key) {
    credentials[key.header] = key.header === 'authorization' ? `Bearer ${key.value}` : key.value;
    keys.push(key.value);
  }
  if (url.username || url.password) {
    const login = Buffer.from(unescapeUrl(`${url.username}:${url.password}`)).toString('base64');
    credentials.authorization = `Basic ${login}`;
    keys.push(login, unescapeUrl(url.password || url.username));
  }
  return { base, credentials, keys };
}

function parseBaseUrl(typed: string, source: string): URL {
  const text = typed.trim();
  const local = /^(localhost|127\.[\d.]+|\[::1\])(:\d+)?(\/|$)/i.test(text);
  const url = URL.parse(local ? `http://${text}` : text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  // The value is not repeated, since it may hold a password.
  throw new VacantError('bad_upstream', `${source} must be a URL that starts with http:// or https://.`, 'usage');
}
