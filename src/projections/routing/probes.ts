import { isAwake } from '../../engine/rules/lifecycle.ts';
import type { Vacant } from '../../engine/state.ts';
import { DAY_MS } from '../../engine/time.ts';
import { widened } from '../reputation/columns.ts';
import type { World } from '../world.ts';

export interface ProbeRules {
  /** Probes that one disagreement draws. */
  batch: number;
  /** Most probes of one provider within `anchor_memory_days`. */
  allowance: number;
  /** Disagreement that draws them, in standard deviations of one review. */
  threshold: number;
}

// Each provider's cells.
const ANCHOR_MEAN = 0;
const ANCHOR_COUNT = 1;
const ABOVE = 2;
const BELOW = 3;
const OWED = 4;
/** The time by which all its probes so far are paid off, at the allowed rate. */
const PAID_BY = 5;
/** 0 if it is in no queue, or else `ROUTINE` or `URGENT`. */
const QUEUED = 6;
const ANCHOR_AT = 7;
const CELLS = 8;

const ROUTINE = 1;
const URGENT = 2;
/** The anchors' running mean forgets at the pace of this many reviews. */
const REMEMBERED_REVIEWS = 8;
/** A gap under this many standard deviations of one review adds up to nothing. */
const SLACK = 0.5;
/** Vacants that one spare probe looks through for an expired view. */
const PATROL_STEPS = 8;

/**
 * Whom the anchors should try next for themselves. It keeps a cumulative sum (Page's test) of how far other reviews lie
 * above and below the anchors' mean, so a few loud reviews or many mild ones both draw a probe. Nobody is penalised
 * here: the probe settles who was right. Probes that no doubt needs renew the anchors' expired views.
 */
export class Probes {
  private readonly world: World;
  private readonly rules: ProbeRules;
  private cells = new Float64Array(0);
  private rowsSeen = 0;
  /** Those whom an anchor has reviewed. The patrol walks these alone, so free identities cannot slow it. */
  private readonly tried: number[] = [];
  private patrolled = 0;
  /** Doubts that reviewers with real voice raised go first, so that free identities cannot crowd them out. */
  private readonly urgent = new Set<number>();
  private readonly routine = new Set<number>();

  constructor(world: World, rules: ProbeRules) {
    this.world = world;
    this.rules = rules;
  }

  /** The provider to probe now, if any needs it. It counts as probed. */
  take(): Vacant | undefined {
    this.catchUp();
    const queue = this.urgent.size > 0 ? this.urgent : this.routine;
    if (queue.size === 0) return this.patrol();
    const target = queue.values().next().value!;
    const { cells } = this;
    const first = target * CELLS;
    cells[first + ABOVE] = 0;
    cells[first + BELOW] = 0;
    if (--cells[first + OWED]! <= 0) {
      queue.delete(target);
      cells[first + QUEUED] = 0;
    }
    return this.world.conduct.records[target]!.vacant;
  }

  private patrol(): Vacant | undefined {
    const { cells, world, tried } = this;
    const expiredBy = world.now - world.params.anchor_memory_days * DAY_MS;
    for (let step = Math.min(PATROL_STEPS, tried.length); step > 0; step--) {
      const target = tried[this.patrolled++ % tried.length]!;
      if (cells[target * CELLS + ANCHOR_AT]! >= expiredBy) continue;
      const { vacant } = world.conduct.records[target]!;
      if (this.isWorthProbing(vacant)) return vacant;
    }
    return undefined;
  }

  /** Probes are for those whose score wins calls. Fresh identities must not be able to farm them. */
  private isWorthProbing(vacant: Vacant): boolean {
    return vacant.halo !== null && isAwake(vacant) && !this.world.traffic.isNewcomer(vacant);
  }

  private catchUp(): void {
    const { evidence, conduct, params } = this.world;
    const { records } = conduct;
    if (this.cells.length < records.length * CELLS) this.cells = widened(this.cells, 2 * records.length * CELLS);
    const { cells } = this;
    const slack = SLACK * params.review_noise;
    const threshold = this.rules.threshold * params.review_noise;
    for (let row = this.rowsSeen; row < evidence.count; row++) {
      const score = evidence.meanScore[row]!;
      if (Number.isNaN(score)) continue;
      const reviewer = records[evidence.pairs.reviewer[evidence.pair[row]!]!]!;
      const target = evidence.pairs.target[evidence.pair[row]!]!;
      const first = target * CELLS;
      // Until an anchor has tried it, a provider is taken to be middling.
      const gap = score - (cells[first + ANCHOR_COUNT] === 0 ? 0.5 : cells[first + ANCHOR_MEAN]!);
      if (reviewer.isAnchor) {
        if (cells[first + ANCHOR_COUNT] === 0) this.tried.push(target);
        const count = Math.min(REMEMBERED_REVIEWS, ++cells[first + ANCHOR_COUNT]!);
        cells[first + ANCHOR_MEAN]! += (score - cells[first + ANCHOR_MEAN]!) / count;
        cells[first + ANCHOR_AT] = evidence.at[row]!;
        continue;
      }
      const above = Math.max(0, cells[first + ABOVE]! + gap - slack);
      const below = Math.max(0, cells[first + BELOW]! - gap - slack);
      cells[first + ABOVE] = above;
      cells[first + BELOW] = below;
      if (above > threshold || below > threshold) this.doubt(target, reviewer.vacant);
    }
    this.rowsSeen = evidence.count;
  }

  private doubt(target: number, doubter: Vacant): void {
    const { cells, rules, world } = this;
    const first = target * CELLS;
    if (cells[first + QUEUED] === 0) {
      if (!this.isWorthProbing(world.conduct.records[target]!.vacant)) return;
      const memoryMs = world.params.anchor_memory_days * DAY_MS;
      const paidBy = Math.max(world.now, cells[first + PAID_BY]!) + (memoryMs * rules.batch) / rules.allowance;
      if (paidBy > world.now + memoryMs) return;
      cells[first + PAID_BY] = paidBy;
      cells[first + OWED] = rules.batch;
      cells[first + QUEUED] = ROUTINE;
      this.routine.add(target);
    }
    if (cells[first + QUEUED] === URGENT || !world.running.hasVoice(doubter)) return;
    cells[first + QUEUED] = URGENT;
    this.routine.delete(target);
    this.urgent.add(target);
  }
}
