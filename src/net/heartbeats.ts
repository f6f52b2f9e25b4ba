import type { Readings } from '../engine/commands.ts';
import { statusAt } from '../engine/rules/lifecycle.ts';
import { SECOND_MS } from '../engine/time.ts';
import type { Logbook, Signed } from '../store/logbook.ts';

/** Only a dormant vacant's heartbeat can need a measurement, which is costly to make. */
export function beat(logbook: Logbook, measure: () => Readings): Promise<Signed[]> {
  return logbook.execute({ type: 'heartbeat' }, logbook.owner.hibernatedAt === null ? undefined : measure());
}

/** Beats now, and then at the pace of the vacant's state, which another process may change. Returns how to stop. */
export function startHeartbeats(
  logbook: Logbook,
  measure: () => Readings,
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
    await beat(logbook, measure);
  }

  const run = (): void => void tick().catch(onError);
  const timer = setInterval(run, tickMs).unref();
  run();
  return () => clearInterval(timer);
}
