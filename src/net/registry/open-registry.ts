import { join } from 'node:path';
import { LocalRegistry } from './local-registry.ts';
import type { Registry } from './registry.ts';

export type { HaloPage, HaloQuery, Registry, Submitted } from './registry.ts';

export function embeddedFolder(home: string): string {
  return join(home, 'registry');
}

/** The shared registry at `url`, or without one the registry embedded in this VACANT_HOME. */
export async function openRegistry({ home, url }: { home: string; url?: string }): Promise<Registry> {
  if (url === undefined) return new LocalRegistry(embeddedFolder(home));
  const { RemoteRegistry } = await import('./remote-registry.ts');
  return new RemoteRegistry(url, join(home, 'registries'));
}
