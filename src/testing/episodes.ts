/** Longer actions that lead to the states which single commands rarely reach. */
import { DAY_MS, SECOND_MS } from '../engine/time.ts';
import type { Action } from './history.ts';
import type { Player } from './player.ts';

export function wait(duration_ms: number): Action {
  return (history) => {
    history.now += Math.ceil(duration_ms);
    return [];
  };
}

export function repeat(times: number, action: Action): Action {
  return Array.from({ length: times }, () => action);
}

/** Enough heartbeats and observed answers to measure the two against each other, as a graduation needs. */
export function liveApart(parent: Player, child: Player): Action {
  return ({ params, now }) => {
    const interval_ms = params.heartbeat_seconds * SECOND_MS;
    // Jitters of periods 2 and 3 do not correlate.
    const beats = Array.from({ length: params.timing_min_beats + 2 }, (_, beat) => [
      parent.heartbeat({ at: now + beat * interval_ms + (beat % 2) * 100 }),
      child.heartbeat({ at: now + beat * interval_ms + (beat % 3) * 100 }),
    ]);
    const styles = [
      parent.consult(child),
      parent.observeStyle(child),
      child.consult(parent),
      child.observeStyle(parent),
    ];
    return [beats, repeat(params.style_min_responses, styles)];
  };
}

export function goStale(sleeper: Player): Action {
  return ({ params }) => [sleeper.hibernate(), wait(params.stale_after_days * DAY_MS)];
}
