import type { HaloPublished, Received, VacantEvent, VacantId } from '../../engine/events.ts';
import type { SignedCheckpoint } from '../../log/checkpoint.ts';

export const DEFAULT_PAGE_SIZE = 100;
export const MAX_PAGE_SIZE = 1000;
export const MAX_EVENTS_PER_SUBMISSION = 1000;

export interface HaloQuery {
  capability?: string;
  id?: VacantId;
  /** The `next` of the page before. */
  after?: string;
  limit?: number;
}

export interface HaloPage {
  /** In order of first publication, each as its vacant signed it. */
  halos: HaloPublished[];
  next: string | null;
}

export interface Submitted {
  /** How many of the events were new to the registry. */
  added: number;
  /** The registry's word that its log holds them all. */
  checkpoint: SignedCheckpoint;
}

/** A phone book of signed events. It routes no call and scores nobody. */
export interface Registry {
  /**
   * Resolves once the events are durable. Those that it already holds are skipped, so a retry is safe. The first that
   * is refused throws: the ones before it stay, and the ones after it are not taken.
   */
  submit(events: readonly VacantEvent[]): Promise<Submitted>;
  /** The latest halos of the vacants that are ACTIVE. */
  halos(query?: HaloQuery): Promise<HaloPage>;
  /** The whole log, for a reader's own projections. */
  entries(): Promise<Received[]>;
  close(): Promise<void>;
}
