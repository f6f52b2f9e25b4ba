import { exp } from '../../engine/maths.ts';
import { DAY_MS, HOUR_MS } from '../../engine/time.ts';
import { memoize } from '../../log/memoize.ts';

/** About seven years. */
const REMEMBERED_HOURS = 1 << 16;

/** By rate and then by age in hours; 0 until first needed. Each weighing of a long log asks for the same ones again. */
const knownFactors = memoize(16, () => new Float64Array(REMEMBERED_HOURS));

/** Evidence ages by whole hours. Rows come in order of time, so one set of factors serves a long run of them. */
export class Decay {
  private readonly ratesPerHour: number[];
  private readonly factors: Float64Array;
  private known: Float64Array[] | null = null;
  private hours = 0;

  constructor(halfLifeDays: readonly number[]) {
    this.ratesPerHour = halfLifeDays.map((days) => (-Math.LN2 * HOUR_MS) / (days * DAY_MS));
    this.factors = new Float64Array(halfLifeDays.length).fill(1);
  }

  /** What is left of each dimension's evidence at this age. The list is reused by the next call. */
  after(ageMs: number): Float64Array {
    const hours = ageMs > 0 ? Math.floor(ageMs / HOUR_MS) : 0;
    if (hours !== this.hours) this.moveTo(hours);
    return this.factors;
  }

  private moveTo(hours: number): void {
    this.hours = hours;
    this.known ??= this.ratesPerHour.map((rate) => knownFactors(String(rate)));
    for (let dimension = 0; dimension < this.factors.length; dimension++) {
      const known = this.known[dimension]!;
      const factor = known[hours] || exp(this.ratesPerHour[dimension]! * hours);
      if (hours < REMEMBERED_HOURS) known[hours] = factor;
      this.factors[dimension] = factor;
    }
  }
}
