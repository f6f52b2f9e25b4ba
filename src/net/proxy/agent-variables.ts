import { HOOK_PATH } from './own-paths.ts';
import { PROVIDERS } from './providers.ts';

/** The variables that point an agent at the proxy. */
export function agentVariables(
  url: string,
  token: string,
  { model, tunnels }: { model: string | undefined; tunnels: boolean },
): Record<string, string> {
  const env: Record<string, string> = {
    VACANT_PROXY_URL: url,
    VACANT_TOKEN: token,
    VACANT_HOOK_URL: url + HOOK_PATH + token,
    NO_PROXY: '127.0.0.1',
    no_proxy: '127.0.0.1',
  };
  if (model) env.VACANT_MODEL = model;
  for (const { urlVariables, basePath, keyVariables, modelVariable } of Object.values(PROVIDERS)) {
    for (const variable of urlVariables) env[variable] = url + basePath;
    env[Object.keys(keyVariables)[0]!] = token;
    if (model) env[modelVariable] = model;
  }
  if (tunnels) {
    const login = url.replace('//', `//vacant:${token}@`);
    Object.assign(env, { HTTPS_PROXY: login, https_proxy: login, HTTP_PROXY: login, http_proxy: login });
  }
  return env;
}
