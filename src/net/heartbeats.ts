import { statusAt } from '../engine/rules/lifecycle.ts';
import { SECOND_MS } from '../engine/time.ts';
import type { Identity } from '../store/home.ts';
import { readHomeWorld } from '../store/home-world.ts';
import type { Logbook, Signed } from '../store/logbook.ts';
import { announce, isShared } from './actions/announce.ts';
import type { Site } from './actions/site.ts';

/** One heartbeat. The registries that list the vacant hear of it if it revives it, or proves custody of its key. */
export async function heartbeatOf(site: Site, identity: Identity, logbook: Logbook): Promise<Signed[]> {
  // Only a dormant vacant's heartbeat can need a measurement, which is costly to make.
  const readings = logbook.owner.hibernatedAt === null ? undefined : readHomeWorld(site.home).readings;
  const events = await logbook.execute({ type: 'heartbeat' }, readings);
  if (events.length > 1) await announce(site, identity, logbook);
  else if (logbook.owner.sunkAt !== null && isShared(site, identity)) await announce(site, identity, logbook, events);
  return events;
}

/** Beats now, and then at the pace of the vacant's state, which another process may change. Returns how to stop. */
export function startHeartbeats(
  logbook: Logbook,
  beat: () => Promise<unknown>,
  onError: (error: unknown) => void,
): () => void {
  const { rules } = logbook.state;
  const tickMs = rules.heartbeat_seconds * SECOND_MS;
  const paceSeconds = {
    LOCAL: rules.heartbeat_seconds,
    ACTIVE: rules.heartbeat_seconds,
    HIBERNATING: rules.dormant_heartbeat_seconds,
    STALE: rules.dormant_heartbeat_seconds,
    SUNK: rules.custody_heartbeat_seconds,
    ARCHIVED: undefined,
  };
  let lastBeatAt = Number.NEGATIVE_INFINITY;

  async function tick(): Promise<void> {
    logbook.refresh();
    const now = logbook.clock();
    const pace = paceSeconds[statusAt(logbook.owner, now, rules)];
    if (pace === undefined || Math.abs(now - lastBeatAt) < pace * SECOND_MS - tickMs / 2) return;
    lastBeatAt = now;
    await beat();
  }

  const run = (): void => void tick().catch(onError);
  const timer = setInterval(run, tickMs).unref();
  run();
  return () => clearInterval(timer);
}
