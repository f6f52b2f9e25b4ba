import type { World } from '../../projections/world.ts';
import { type HomeWorldOptions, readHomeWorld } from '../../store/home-world.ts';
import { openRegistry, type Registry } from '../registry/open-registry.ts';

/** Where an action takes place. */
export interface Site {
  /** The folder of keys and logbooks: see `homePath`. */
  home: string;
  /** The address of a shared registry. Left out, the one embedded in the home serves. */
  registry?: string;
  onWarning?: (message: string) => void;
}

export async function withRegistry<Result>(
  { home, registry: url }: Site,
  use: (registry: Registry) => Promise<Result>,
): Promise<Result> {
  const registry = await openRegistry({ home, url });
  try {
    return await use(registry);
  } finally {
    await registry.close();
  }
}

/** Every local logbook and the registry as one world, in which each event counts once and the operator is the anchor. */
export async function readWorld(site: Site, options: Omit<HomeWorldOptions, 'others'> = {}): Promise<World> {
  const others = await withRegistry(site, (registry) => registry.entries());
  return readHomeWorld(site.home, { ...options, others });
}
