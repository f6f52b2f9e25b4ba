import { exp } from '../../engine/maths.ts';
import { DAY_MS, HOUR_MS } from '../../engine/time.ts';

/** Evidence ages by whole hours. Rows come in order of time, so one set of factors serves a long run of them. */
export class Decay {
  private readonly ratesPerHour: number[];
  private readonly factors: Float64Array;
  private hours = 0;

  constructor(halfLifeDays: readonly number[]) {
    this.ratesPerHour = halfLifeDays.map((days) => (-Math.LN2 * HOUR_MS) / (days * DAY_MS));
    this.factors = new Float64Array(halfLifeDays.length).fill(1);
  }

  /** What is left of each dimension's evidence at this age. The list is reused by the next call. */
  after(ageMs: number): Float64Array {
    const hours = ageMs > 0 ? Math.floor(ageMs / HOUR_MS) : 0;
    if (hours !== this.hours) {
      this.hours = hours;
      for (let dimension = 0; dimension < this.factors.length; dimension++) {
        this.factors[dimension] = exp(this.ratesPerHour[dimension]! * hours);
      }
    }
    return this.factors;
  }
}
