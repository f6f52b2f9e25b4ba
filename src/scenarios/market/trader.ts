import type { StyleCentre } from '../kit/drawn-style.ts';
import type { Founder } from '../scenario.ts';

/** When a trader drops to poor work: from `from_ms` on, for the last `share` of every turn. */
export interface Lapse {
  quality: number;
  from_ms: number;
  turn_ms: number;
  share: number;
  /** It never lapses on an anchor's call. */
  sparesAnchors: boolean;
}

export interface Trader extends Founder {
  quality: number;
  lapse: Lapse | null;
  /** What it adds to every review that it gives. */
  bias: number;
  style: StyleCentre;
}

export const CAPABILITY_TEXT = 'Does one kind of work';

export function isLapsing({ lapse }: Trader, at: number, forAnchor: boolean): boolean {
  if (lapse === null || at < lapse.from_ms || (forAnchor && lapse.sparesAnchors)) return false;
  return (at - lapse.from_ms) % lapse.turn_ms >= (1 - lapse.share) * lapse.turn_ms;
}

/** The true quality of the work that a trader does at this time. */
export function qualityAt(trader: Trader, at: number, forAnchor: boolean): number {
  return isLapsing(trader, at, forAnchor) ? trader.lapse!.quality : trader.quality;
}
