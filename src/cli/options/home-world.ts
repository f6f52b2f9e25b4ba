import { OwnCode } from '../../lab/own-code/own-code.ts';
import { readWorld, type Site } from '../../net/actions/site.ts';
import type { World } from '../../projections/world.ts';
import { liveScoring } from '../../scenarios/replay.ts';
import { settingsFrom } from './settings.ts';

interface Scoring {
  set: readonly string[];
  load?: readonly string[];
  until?: number;
}

/** The world of a home and its registry, scored as the flags say. */
export async function scoredWorld(site: Site, { set, load = [], until }: Scoring): Promise<World> {
  return readWorld(site, { ...liveScoring(await OwnCode.forReplay(load, settingsFrom(set))), until });
}
