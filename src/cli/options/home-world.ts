import { readWorld, type Site } from '../../net/actions/site.ts';
import type { World } from '../../projections/world.ts';
import { liveScoring } from '../../scenarios/replay.ts';
import { settingsFrom } from './settings.ts';

/** The world of a home and its registry, scored with the values of `--set`. */
export function scoredWorld(site: Site, set: readonly string[], until?: number): Promise<World> {
  return readWorld(site, { ...liveScoring(settingsFrom(set)), until });
}
