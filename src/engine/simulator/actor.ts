import type { VacantId } from '../events.ts';

/** A machine whose load delays the heartbeats of every actor on it alike. */
export interface Host {
  /** The heartbeat round for which `delay` was drawn. */
  round: number;
  delay: number;
}

export function createHost(): Host {
  return { round: -1, delay: 0 };
}

/** Where an actor runs. `coupling`, from 0 to 1, is how much of its heartbeat jitter comes from the host. */
export interface Hosting {
  host: Host;
  coupling: number;
}

/** A vacant as the simulator holds it. */
export interface Actor {
  readonly label: string;
  readonly id: VacantId;
  hosting: Hosting | null;
  /** A late heartbeat puts an actor a moment ahead of the stage's clock. */
  busyUntil: number;
  /** Rises with each change of state, which cancels the heartbeat that was due under the old one. */
  term: number;
}
