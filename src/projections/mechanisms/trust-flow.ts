import { floats, integers } from '../reputation/columns.ts';
import type { Pairs } from '../reputation/pairs.ts';

/** The flow is followed until no more than this share of trust is still moving. */
const TOLERANCE = 1e-3;

/**
 * Where a walk spends its time if it follows pairs in proportion to `strengths`, and goes back to an anchor with chance
 * `restart` or when it has nowhere to go. Trust sums to 1, or to 0 without anchors.
 */
export function trustFlow(pairs: Pairs, strengths: Float64Array, isAnchor: Uint8Array, restart: number): Float64Array {
  const vacants = isAnchor.length;
  const outgoing = floats(vacants);
  const from = integers(strengths.length);
  const to = integers(strengths.length);
  const shares = floats(strengths.length);
  let links = 0;
  for (let pair = 0; pair < strengths.length; pair++) {
    if (!(strengths[pair]! > 0)) continue;
    from[links] = pairs.reviewer[pair]!;
    to[links] = pairs.target[pair]!;
    shares[links] = strengths[pair]!;
    outgoing[from[links++]!]! += strengths[pair]!;
  }
  for (let link = 0; link < links; link++) shares[link]! *= (1 - restart) / outgoing[from[link]!]!;

  // The visits of one walk from the anchors to its restart, step by step; all walks are alike.
  const trust = floats(vacants);
  const moving = floats(vacants);
  trust.set(isAnchor);
  moving.set(isAnchor);
  const arriving = floats(vacants);
  for (let left = 1 - restart; left > TOLERANCE; left *= 1 - restart) {
    for (let link = 0; link < links; link++) arriving[to[link]!]! += moving[from[link]!]! * shares[link]!;
    for (let vacant = 0; vacant < vacants; vacant++) {
      trust[vacant]! += arriving[vacant]!;
      moving[vacant] = arriving[vacant]!;
      arriving[vacant] = 0;
    }
  }
  let total = 0;
  for (let vacant = 0; vacant < vacants; vacant++) total += trust[vacant]!;
  if (total > 0) for (let vacant = 0; vacant < vacants; vacant++) trust[vacant]! /= total;
  return trust;
}
