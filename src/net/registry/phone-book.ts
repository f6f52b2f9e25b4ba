import type { Entry, HaloPublished, Received, VacantEvent, VacantId } from '../../engine/events.ts';
import { evolve } from '../../engine/evolve.ts';
import { citationsOf } from '../../engine/format/citations.ts';
import { cite } from '../../engine/format/event-signature.ts';
import { RefusedError } from '../../engine/refusal.ts';
import { isAwake } from '../../engine/rules/lifecycle.ts';
import { checkReceived, checkWrapping } from '../../engine/rules/received.ts';
import { initialState, type State } from '../../engine/state.ts';
import type { Hasher } from '../../log/merkle-tree.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { DEFAULT_PAGE_SIZE, type HaloPage, type HaloQuery, MAX_PAGE_SIZE } from './registry.ts';

/** What a registry's log amounts to. Whether an event fits is for the engine's rules to say. */
export class PhoneBook {
  readonly #state: State;
  readonly #hasher: Hasher;
  readonly #digests = new Map<string, string>();
  /** A vacant keeps its place when it withdraws, so that a reader who is paging misses nobody. */
  readonly #halos: HaloPublished[] = [];
  readonly #places = new Map<VacantId, number>();

  constructor(owner: VacantId, hasher: Hasher) {
    this.#state = initialState({}, owner);
    this.#hasher = hasher;
  }

  apply(entry: Entry): void {
    if (entry.type !== 'received' || evolve(this.#state, entry) === undefined) return;
    const { event } = entry;
    this.#digests.set(keyOf(event), cite(event, this.#hasher).sha256);
    if (event.type !== 'halo.published') return;
    if (!this.#places.has(event.by)) this.#places.set(event.by, this.#halos.length);
    this.#halos[this.#places.get(event.by)!] = event;
  }

  /** The entry that files a verified event, or none if it adds nothing. Throws if it does not fit. */
  admit(event: VacantEvent, now: number): Received[] {
    const held = this.#digests.get(keyOf(event));
    if (held === cite(event, this.#hasher).sha256) return [];
    if (held !== undefined) {
      throw new VacantError('conflicting_event', `The registry holds another event ${event.seq} of ${event.by}.`);
    }
    // A request comes here as evidence for a review, long after it was delivered, so it is filed under its own time.
    const entry: Received = { type: 'received', at: event.type === 'call.requested' ? event.at : now, event };
    const refusal = checkWrapping(this.#state, entry) ?? checkReceived(this.#state, entry);
    // News of a state that a later event has overtaken is no fault of whoever brings it.
    if (refusal?.refused === 'seq_gap') return [];
    if (refusal !== undefined) throw new RefusedError(refusal);
    for (const citation of citationsOf(event)) {
      if (this.#digests.get(keyOf(citation)) === (citation.sha256 ?? '')) continue;
      const cited = `event ${citation.seq} of ${citation.by}`;
      throw new VacantError('wrong_digest', `A ${event.type} cites ${cited}, but not as the registry holds it.`);
    }
    return [entry];
  }

  page({ capability, id, after, limit = DEFAULT_PAGE_SIZE }: HaloQuery): HaloPage {
    if (!Number.isInteger(limit) || limit < 1 || limit > MAX_PAGE_SIZE) {
      throw new VacantError('value_out_of_range', `limit must be a whole number from 1 to ${MAX_PAGE_SIZE}.`, 'usage');
    }
    const last = after === undefined ? -1 : this.#places.get(after);
    if (last === undefined) throw new VacantError('bad_cursor', '`after` is not the `next` of any page.', 'usage');
    const only = id === undefined ? undefined : (this.#places.get(id) ?? -1);
    const end = only === undefined ? this.#halos.length : only + 1;
    const halos: HaloPublished[] = [];
    for (let place = Math.max(last + 1, only ?? 0); place < end; place++) {
      const halo = this.#halos[place]!;
      if (!this.#isListed(halo) || (capability !== undefined && !halo.capabilities.includes(capability))) continue;
      if (halos.length === limit) return { halos, next: halos.at(-1)!.by };
      halos.push(halo);
    }
    return { halos, next: null };
  }

  #isListed({ by }: HaloPublished): boolean {
    const vacant = this.#state.vacants.get(by)!;
    return vacant.halo !== null && isAwake(vacant);
  }
}

function keyOf({ by, seq }: { by: VacantId; seq: number }): string {
  return `${seq} ${by}`;
}
