import type { Vacant } from '../../engine/state.ts';
import { DAY_MS } from '../../engine/time.ts';
import type { ScoringParams } from '../scoring-params.ts';

const WEEK_MS = 7 * DAY_MS;

/** Who has answered calls, and who is still a newcomer. */
export class Traffic {
  calls = 0;
  callsToNewcomers = 0;
  private readonly callsToEstablish: number;
  /** By vacant index: answers to callers with real voice, counted until the vacant is established. */
  private readonly vouched: number[] = [];
  private readonly sponsorshipMs: number;
  /** By caller index: the time by which the calls that it has had counted are paid off, at the allowed rate. */
  private readonly paidBy = new Map<number, number>();

  constructor(params: ScoringParams) {
    this.callsToEstablish = params.newcomer_calls;
    this.sponsorshipMs = WEEK_MS / params.sponsored_calls_per_week;
  }

  isNewcomer({ index }: Vacant): boolean {
    return (index < this.vouched.length ? this.vouched[index]! : 0) < this.callsToEstablish;
  }

  /** Spends one of a caller's counted calls, if it has one left. One insider must not establish identities at will. */
  sponsor({ index }: Vacant, now: number): boolean {
    const paidBy = Math.max(now, this.paidBy.get(index) ?? now);
    if (paidBy - now >= WEEK_MS) return false;
    this.paidBy.set(index, paidBy + this.sponsorshipMs);
    return true;
  }

  countNewcomerCall({ index }: Vacant, counts: boolean): void {
    this.callsToNewcomers++;
    while (this.vouched.length <= index) this.vouched.push(0);
    if (counts) this.vouched[index]!++;
  }
}
