import type { VacantId } from './events.ts';
import type { Vacant } from './state.ts';

/**
 * The vacants of a state that is changed in place. A call and its review ask for the same two a dozen times, so the
 * last two found are kept at hand. That is safe because no vacant is ever replaced or removed.
 */
export class VacantMap extends Map<VacantId, Vacant> {
  #latest: Vacant | undefined;
  #before: Vacant | undefined;

  override get(id: VacantId): Vacant | undefined {
    const latest = this.#latest;
    if (latest !== undefined && latest.id === id) return latest;
    const before = this.#before;
    if (before !== undefined && before.id === id) return before;
    const found = super.get(id);
    this.#before = latest;
    this.#latest = found;
    return found;
  }
}
