import { clip01 } from '../../engine/maths.ts';
import type { RuleParams } from '../../engine/rule-params.ts';
import { SECOND_MS } from '../../engine/time.ts';
import type { MeasuringParams } from '../scoring-params.ts';
import type { ConductBook } from './conduct.ts';
import { jitterCorrelation } from './timing.ts';

/** Signs that two vacants, given by index, are not independent. Each lies in [0, 1], or is `null` if not measured. */
export class Signals {
  private readonly book: ConductBook;
  private readonly params: MeasuringParams;
  private readonly intervalMs: number;

  constructor(book: ConductBook, params: MeasuringParams, rules: RuleParams) {
    this.book = book;
    this.params = params;
    this.intervalMs = rules.heartbeat_seconds * SECOND_MS;
  }

  /** Kin, or under one declared controller. */
  declared(a: number, b: number): boolean {
    return this.book.areGrouped(this.book.records[a]!, this.book.records[b]!);
  }

  timing(a: number, b: number): number | null {
    const { records } = this.book;
    const { timing_correlation_start: start, timing_min_beats: minBeats } = this.params;
    // In order of index, so that the pair reads the same from either side.
    const first = records[Math.min(a, b)]!.rhythm;
    const second = records[Math.max(a, b)]!.rhythm;
    const correlation = jitterCorrelation(first, second, this.intervalMs, minBeats);
    return correlation === null ? null : clip01((correlation - start) / (1 - start));
  }

  sameController(a: number, b: number): number | null {
    return this.declared(a, b) ? 1 : this.timing(a, b);
  }

  sameStylo(a: number, b: number): number | null {
    const first = this.book.records[a]!.style;
    const second = this.book.records[b]!.style;
    const { style_min_responses: least, style_noise_margin: margin, style_apart_distance: apart } = this.params;
    if (first === null || second === null || first.responses < least || second.responses < least) return null;
    const distance = first.distanceTo(second, 0.5, margin, apart);
    return distance === null ? null : clip01(1 - distance / apart);
  }

  sameSubstrate(a: number, b: number): number | null {
    const first = this.book.records[a]!.currentSeat;
    const second = this.book.records[b]!.currentSeat;
    if (first === null || second === null) return null;
    return first.family === second.family ? this.params.same_substrate_signal : 0;
  }

  /** The strongest of the three signals. What is not measured raises no suspicion. */
  strongest(a: number, b: number): number {
    const controller = this.sameController(a, b) ?? 0;
    return controller === 1 ? 1 : Math.max(controller, this.sameStylo(a, b) ?? 0, this.sameSubstrate(a, b) ?? 0);
  }

  describe(a: number, b: number): Record<string, number | null> {
    return {
      same_controller: this.sameController(a, b),
      same_stylo: this.sameStylo(a, b),
      same_substrate: this.sameSubstrate(a, b),
    };
  }
}
