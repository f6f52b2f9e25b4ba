import { clip01 } from '../../engine/maths.ts';
import { floats } from '../reputation/columns.ts';
import { SOURCES, sourceWeights } from '../reputation/evidence.ts';
import { compareWithAnchors, widestGaps } from './dissent.ts';
import { type Basis, discountFor, type Mechanism, type Weighing } from './mechanism.ts';
import { capDissenters, tetherCrowds } from './restraints.ts';
import type { Retractions } from './retractions.ts';
import { trustFlow } from './trust-flow.ts';

const CALLER_REVIEW = SOURCES.indexOf('caller_review');
const PEER_REVIEW = SOURCES.indexOf('peer_review');

export const anchored: Mechanism = {
  name: 'anchored',
  summary: 'source alone for an anchor; otherwise source × discount × saturation × voice × cap × tether',
  weigh: (basis) => new AnchoredWeighing(basis),
};

/** A group's total weight is bounded by the trust that outsiders gave it, however many identities or reviews it makes. */
class AnchoredWeighing implements Weighing {
  private readonly basis: Basis;
  private readonly sources: number[];
  private readonly isAnchor: Uint8Array;
  private readonly gaps: Float64Array;
  private readonly discounts: Float64Array;
  /** Voice before the common pool is added. */
  private readonly earned: Float64Array;
  private readonly poolShare: number;
  private readonly retractions: Retractions;
  private readonly caps: Float64Array;
  private readonly tethers: Float64Array;

  constructor(basis: Basis) {
    const { conduct, params } = basis;
    this.basis = basis;
    this.sources = sourceWeights(params);
    this.isAnchor = new Uint8Array(conduct.records.length);
    for (const { vacant, isAnchor } of conduct.records) if (isAnchor) this.isAnchor[vacant.index] = 1;
    const { comparisons, retractions } = compareWithAnchors(basis, this.isAnchor);
    this.retractions = retractions;
    this.gaps = widestGaps(comparisons);
    this.discounts = this.discountPairs();
    const byPair = floats(basis.evidence.pairs.count);
    this.earned = this.earnVoices(byPair);
    this.poolShare = params.voice_pool / Math.max(1, conduct.records.length);
    const shares = this.shareOut(byPair);
    this.caps = capDissenters(basis, this.gaps, shares);
    this.tethers = tetherCrowds(basis, comparisons, shares);
  }

  weightOf(row: number): number {
    const { evidence } = this.basis;
    const pair = evidence.pair[row]!;
    const reviewer = evidence.pairs.reviewer[pair]!;
    if (this.speaksAsAnchor(reviewer)) return this.sources[evidence.source[row]!]!;
    if (this.retractions.has(row)) return 0;
    const restraint = pair < this.caps.length ? this.caps[pair]! * this.tethers[pair]! : 1;
    return (
      this.unprovenSource(row) * this.discountOf(pair) * this.saturationOf(pair) * this.voiceOf(reviewer) * restraint
    );
  }

  factorsOf(row: number): Record<string, number> {
    const { evidence } = this.basis;
    const pair = evidence.pair[row]!;
    const reviewer = evidence.pairs.reviewer[pair]!;
    if (this.speaksAsAnchor(reviewer)) return { source: this.weightOf(row) };
    return {
      source: this.unprovenSource(row),
      discount: this.discountOf(pair),
      saturation: this.saturationOf(pair),
      voice: this.voiceOf(reviewer),
      cap: this.caps[pair] ?? 1,
      tether: this.tethers[pair] ?? 1,
      ...(this.retractions.has(row) && { retracted: 0 }),
    };
  }

  discountOf(pair: number): number {
    return pair < this.discounts.length ? this.discounts[pair]! : 1;
  }

  signalsOf(pair: number): Record<string, number | null> {
    return { dissent: Number.isNaN(this.gaps[pair]!) ? null : this.dissentOf(pair) };
  }

  hasVoice(vacant: number): boolean {
    return this.speaksAsAnchor(vacant) || this.earnedBy(vacant) >= this.basis.params.real_voice;
  }

  private speaksAsAnchor(vacant: number): boolean {
    return vacant < this.isAnchor.length ? this.isAnchor[vacant] === 1 : this.basis.conduct.records[vacant]!.isAnchor;
  }

  /** Anyone can claim that a check ran. From all but an anchor, that claim counts as an ordinary review. */
  private unprovenSource(row: number): number {
    const { source, byCaller } = this.basis.evidence;
    const claimed = source[row]!;
    return this.sources[claimed >= CALLER_REVIEW ? claimed : byCaller[row] === 1 ? CALLER_REVIEW : PEER_REVIEW]!;
  }

  /** Each row's part in its pair's saturated count. */
  private saturationOf(pair: number): number {
    const limit = this.basis.params.saturation_limit;
    return limit / (this.basis.evidence.pairs.rows[pair]! - this.retractions.countOf(pair) + limit - 1);
  }

  private earnedBy(vacant: number): number {
    return vacant < this.earned.length ? this.earned[vacant]! : 0;
  }

  private voiceOf(vacant: number): number {
    return Math.min(1, this.earnedBy(vacant) + this.poolShare);
  }

  private dissentOf(pair: number): number {
    const gap = this.gaps[pair]!;
    return Number.isNaN(gap) ? 0 : clip01(Math.abs(gap) - this.basis.params.dissent_start);
  }

  private discountPairs(): Float64Array {
    const { evidence, signals, params } = this.basis;
    const { count, reviewer, target } = evidence.pairs;
    const discounts = floats(count).fill(1);
    for (let pair = 0; pair < count; pair++) {
      if (this.isAnchor[reviewer[pair]!] === 1) continue;
      const dissent = this.dissentOf(pair);
      const strongest = dissent === 1 ? 1 : Math.max(dissent, signals.strongest(reviewer[pair]!, target[pair]!));
      discounts[pair] = discountFor(strongest, params);
    }
    return discounts;
  }

  private shareOut(shares: Float64Array): Float64Array {
    const { count, reviewer } = this.basis.evidence.pairs;
    for (let pair = 0; pair < count; pair++) {
      shares[pair] = this.discounts[pair]! * this.saturationOf(pair) * this.voiceOf(reviewer[pair]!);
    }
    return shares;
  }

  private earnVoices(strengths: Float64Array): Float64Array {
    const { evidence, params } = this.basis;
    const { pairs } = evidence;
    // Only identities that an anchor has favoured raise the budget: those cost real work.
    const favoured = new Uint8Array(this.isAnchor.length);
    for (let pair = 0; pair < pairs.count; pair++) {
      const favour = pairs.meanScore(pair) - params.favourable_score;
      if (!(favour > 0) || this.retractions.countOf(pair) > 0) continue;
      strengths[pair] = pairs.rows[pair]! * this.saturationOf(pair) * this.discounts[pair]! * favour;
      favoured[pairs.target[pair]!]! |= this.isAnchor[pairs.reviewer[pair]!]!;
    }
    const budget = Math.max(countOf(favoured), params.voice_budget_per_anchor * countOf(this.isAnchor));
    const voices = trustFlow(pairs, strengths, this.isAnchor, params.trust_restart);
    for (let vacant = 0; vacant < voices.length; vacant++) voices[vacant]! *= budget;
    return voices;
  }
}

function countOf(flags: Uint8Array): number {
  let count = 0;
  for (let place = 0; place < flags.length; place++) count += flags[place]!;
  return count;
}
