import { integers } from '../reputation/columns.ts';

/** Long histories are sampled evenly, so that a pair costs the same however long it has lived. */
const MAX_SAMPLES = 64;
const FIRST_CAPACITY = 64;
const NO_JITTERS = integers(0);

/**
 * One vacant's heartbeats. A beat's jitter is its gap from the one before, less the interval. Beats are kept in runs
 * that hold to one schedule, so two vacants' beats pair off by position, with no search by time.
 */
export class Rhythm {
  /** Whole milliseconds. The first `count` are in use. */
  jitters = NO_JITTERS;
  count = 0;
  /** Where each run begins in `jitters`, and the time of its first beat. */
  runStarts: number[] = [];
  runTimes: number[] = [];
  private lastAt = Number.NEGATIVE_INFINITY;
  private dueAt = Number.NEGATIVE_INFINITY;

  add(at: number, intervalMs: number): void {
    const jitter = at - this.lastAt - intervalMs;
    this.lastAt = at;
    // A longer gap is a pause in service, and two vacants that paused together would correlate on that alone.
    if (Math.abs(jitter) >= intervalMs / 2) return;
    if (Math.abs(at - this.dueAt) >= intervalMs / 4) {
      this.runStarts = appended(this.runStarts, this.count);
      this.runTimes = appended(this.runTimes, at);
      this.dueAt = at;
    }
    this.dueAt += intervalMs;
    if (this.count === this.jitters.length) {
      const wider = integers(Math.max(FIRST_CAPACITY, 2 * this.count));
      wider.set(this.jitters);
      this.jitters = wider;
    }
    this.jitters[this.count++] = jitter;
  }

  runLength(run: number): number {
    const { runStarts } = this;
    return (run + 1 < runStarts.length ? runStarts[run + 1]! : this.count) - runStarts[run]!;
  }
}

/** Most vacants have one run, and a first `push` would reserve room for seventeen. */
function appended(list: number[], value: number): number[] {
  if (list.length === 0) return [value];
  list.push(value);
  return list;
}

/** Stretches of shared beats, three cells each: the start in `a`, the start in `b`, and the length. Reused. */
const stretches: number[] = [];

/** Fills `stretches`, and returns how many beats are shared. */
function pairOff(a: Rhythm, b: Rhythm, intervalMs: number): number {
  let shared = 0;
  let cell = 0;
  for (let runA = 0, runB = 0; runA < a.runStarts.length && runB < b.runStarts.length; ) {
    const lead = Math.round((b.runTimes[runB]! - a.runTimes[runA]!) / intervalMs);
    const endA = a.runLength(runA);
    const endB = lead + b.runLength(runB);
    const first = Math.max(0, lead);
    const length = Math.min(endA, endB) - first;
    if (length > 0) {
      stretches[cell++] = (a.runStarts[runA]! + first) | 0;
      stretches[cell++] = (b.runStarts[runB]! + first - lead) | 0;
      stretches[cell++] = length | 0;
      shared += length;
    }
    if (endA <= endB) runA++;
    else runB++;
  }
  return shared;
}

/** How two vacants' jitter correlates over the beats that they share, or `null` under `minBeats` of them. */
export function jitterCorrelation(a: Rhythm, b: Rhythm, intervalMs: number, minBeats: number): number | null {
  const jittersA = a.jitters;
  const jittersB = b.jitters;
  if (a.count < minBeats || b.count < minBeats) return null;
  const shared = pairOff(a, b, intervalMs);
  if (shared < minBeats) return null;
  const step = Math.ceil(shared / MAX_SAMPLES) | 0;
  let count = 0;
  let sumA = 0;
  let sumB = 0;
  let squaresA = 0;
  let squaresB = 0;
  let products = 0;
  for (let cell = 0, place = 0; count * step < shared; cell += 3) {
    const startA = stretches[cell]!;
    const startB = stretches[cell + 1]!;
    const length = stretches[cell + 2]!;
    for (; place < length; place += step) {
      const jitterA = jittersA[startA + place]!;
      const jitterB = jittersB[startB + place]!;
      count++;
      sumA += jitterA;
      sumB += jitterB;
      squaresA += jitterA * jitterA;
      squaresB += jitterB * jitterB;
      products += jitterA * jitterB;
    }
    place -= length;
  }
  const spread = (count * squaresA - sumA * sumA) * (count * squaresB - sumB * sumB);
  return spread > 0 ? (count * products - sumA * sumB) / Math.sqrt(spread) : null;
}
