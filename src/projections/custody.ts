import type { RuleParams } from '../engine/rule-params.ts';
import type { Vacant } from '../engine/state.ts';
import { DAY_MS, SECOND_MS } from '../engine/time.ts';

export interface CustodyReport {
  status: 'key_in_custody' | 'custody_uncertain';
  attestations: number;
  last_attested_at: number | null;
  /** Earlier silences that were long enough to make custody uncertain, and that a later heartbeat ended. */
  lapses: number;
}

type Attested = Omit<CustodyReport, 'status'>;

/** Whether SUNK vacants still prove that they hold their keys. */
export class Custody {
  private readonly rules: RuleParams;
  private readonly records = new Map<Vacant, Attested>();

  constructor(rules: RuleParams) {
    this.rules = rules;
  }

  observeHeartbeat(sunk: Vacant, at: number): void {
    const { attestations, lapses } = this.attestedBy(sunk);
    const lapsed = this.isUncertain(sunk, at);
    this.records.set(sunk, { attestations: attestations + 1, last_attested_at: at, lapses: lapses + (lapsed ? 1 : 0) });
  }

  /** `null` for a vacant that has not sunk. */
  report(vacant: Vacant, now: number): CustodyReport | null {
    if (vacant.sunkAt === null) return null;
    return {
      status: this.isUncertain(vacant, now) ? 'custody_uncertain' : 'key_in_custody',
      ...this.attestedBy(vacant),
    };
  }

  isUncertain(vacant: Vacant, now: number): boolean {
    if (vacant.sunkAt === null) return false;
    const { custody_heartbeat_seconds: interval, custody_missed_limit: limit, archive_after_days } = this.rules;
    // No heartbeat is due once it is ARCHIVED, so custody stays as it was then.
    const dueUntil = Math.min(now, vacant.sunkAt + archive_after_days * DAY_MS);
    return dueUntil - (this.attestedBy(vacant).last_attested_at ?? vacant.sunkAt) > limit * interval * SECOND_MS;
  }

  private attestedBy(vacant: Vacant): Attested {
    return this.records.get(vacant) ?? { attestations: 0, last_attested_at: null, lapses: 0 };
  }
}
