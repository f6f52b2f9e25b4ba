import { compareText } from '../../engine/maths.ts';
import type { Metrics } from '../../scenarios/scenario.ts';
import { type Estimate, estimateDifference, estimateMean, estimateShare, UNMEASURED } from './statistics.ts';

/** The metrics of one run that can be averaged. */
export type Measures = Record<string, number | boolean | null>;

/** A nested metric gets a dotted name. Text, lists and histograms (objects keyed by number) have no mean. */
export function measuresOf(metrics: Metrics, prefix = '', into: Measures = {}): Measures {
  for (const [key, value] of Object.entries(metrics)) {
    if (/^\d+$/.test(key)) continue;
    if (typeof value === 'number') into[prefix + key] = Number.isFinite(value) ? value + 0 : null;
    else if (typeof value === 'boolean' || value === null) into[prefix + key] = value;
    else if (typeof value === 'object') measuresOf(value as Metrics, `${prefix}${key}.`, into);
  }
  return into;
}

/** One cell's runs, a column for each metric and a place for each seed, so the order of arrival does not matter. */
export class Sample {
  readonly size: number;
  readonly #columns = new Map<string, Float64Array>();
  readonly #kinds = new Map<string, 'number' | 'share'>();

  constructor(size: number) {
    this.size = size;
  }

  set(place: number, measures: Measures): void {
    for (const name in measures) {
      const value = measures[name]!;
      if (!this.#columns.has(name)) this.#columns.set(name, this.#column(name));
      if (value === null) continue;
      this.#columns.get(name)![place] = Number(value);
      if (this.#kinds.get(name) !== 'number') this.#kinds.set(name, typeof value === 'boolean' ? 'share' : 'number');
    }
  }

  names(): Iterable<string> {
    return this.#columns.keys();
  }

  isShare(name: string): boolean {
    return this.#kinds.get(name) === 'share';
  }

  value(name: string, place: number): Measures[string] {
    const value = this.#columns.get(name)?.[place] ?? Number.NaN;
    if (Number.isNaN(value)) return null;
    return this.isShare(name) ? value === 1 : value;
  }

  estimate(name: string): Estimate {
    if (!this.#kinds.has(name)) return UNMEASURED;
    return (this.isShare(name) ? estimateShare : estimateMean)(this.#column(name));
  }

  /** This cell less the other, paired by seed. */
  difference(name: string, other: Sample): Estimate {
    return estimateDifference(this.#column(name), other.#column(name), this.isShare(name) && other.isShare(name));
  }

  #column(name: string): Float64Array {
    return this.#columns.get(name) ?? new Float64Array(this.size).fill(Number.NaN);
  }
}

export function metricNames(samples: readonly Sample[]): string[] {
  return [...new Set(samples.flatMap((sample) => [...sample.names()]))].sort(compareText);
}

export function byMetric<Value>(names: readonly string[], find: (name: string) => Value): Record<string, Value> {
  return Object.fromEntries(names.map((name) => [name, find(name)]));
}
