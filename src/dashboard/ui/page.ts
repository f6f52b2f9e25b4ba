import type { Catalogue } from '../jobs/catalogue.ts';
import { LIVE, type Query } from '../protocol.ts';
import type { Pulse } from '../pulse.ts';

export interface PageProps {
  query: Query;
  catalogue: Catalogue;
  pulse: Pulse;
}

export function stampOf(log: string, pulse: Pulse): string | undefined {
  return log === LIVE || log.startsWith('@') ? pulse.live : pulse.logs[log];
}

/** The newest run of that scenario, or else of any. */
export function newestLog({ logs }: Catalogue, scenario?: string): string | undefined {
  return (logs.find((log) => log.scenario === scenario) ?? logs[0])?.name;
}

export function logArgument(log: string, { directory }: Catalogue): string {
  return log.startsWith('@') ? log.slice(1) : `${directory}/${log}`;
}

export function setFlags(settings: object): string[] {
  return Object.entries(settings).flatMap(([name, value]) => ['--set', `${name}=${value}`]);
}

export function varFlags({ directory }: Catalogue): string[] {
  return directory === 'var' ? [] : ['--var', directory];
}
