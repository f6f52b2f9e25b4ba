import { VacantError } from '../../log/vacant-error.ts';
import { type Environment, PROVIDERS, type ProviderName } from '../../net/proxy/providers.ts';
import { findUpstreams, type Upstreams } from '../../net/proxy/upstreams.ts';
import type { CodingAgent } from './coding-agent.ts';

/** The upstreams that this agent can talk to. With none it throws, and names a login that cannot serve as one. */
export function upstreamsFor(agent: CodingAgent, env: Environment, given?: string): Upstreams {
  const usable = Object.entries(anyUpstreams(env, given)).filter(([name]) =>
    agent.speaks.includes(name as ProviderName),
  );
  if (usable.length > 0) return Object.fromEntries(usable);
  const keys = agent.speaks.map((name) => Object.keys(PROVIDERS[name].keyVariables)[0]).join(' or ');
  const remedy = `Set ${keys}, or pass --upstream URL.`;
  const account = agent.subscription(env);
  if (account === undefined)
    throw new VacantError('no_upstream', `${agent.title} has no model to call. ${remedy}`, 'usage');
  throw new VacantError(
    'subscription_login',
    `${agent.title} uses a subscription login (${account}), which the proxy cannot carry. ${remedy} ` +
      `To keep the login, "vacant install ${agent.name}" records its tool events without the gate.`,
    'usage',
  );
}

export function anyUpstreams(env: Environment, given?: string): Upstreams {
  try {
    return findUpstreams(env, given);
  } catch (error) {
    if ((error as VacantError).code !== 'no_upstream') throw error;
    return {};
  }
}

export function providersOf(upstreams: Upstreams): ProviderName[] {
  return Object.keys(upstreams) as ProviderName[];
}
