export const DEFAULT_RATE = 100;
/** An address that has been idle this long can spend it all at once. */
const BURST_SECONDS = 100;
const MAX_ADDRESSES = 100_000;

/** An allowance of units a second for each address. A cost is known only after the work, so an address can be in debt. */
export class RateLimit {
  readonly #unit_ms: number;
  readonly #clock: () => number;
  /** When each address will have earned back all that it spent. The one that spent longest ago is first. */
  readonly #restoredAt = new Map<string, number>();

  /** A rate of 0 is no limit. */
  constructor(perSecond: number, clock: () => number = () => performance.now()) {
    this.#unit_ms = perSecond === 0 ? 0 : 1000 / perSecond;
    this.#clock = clock;
  }

  /** Whole seconds until the address may ask again, or 0 if it may now. */
  waitFor(address: string): number {
    const owed_ms = (this.#restoredAt.get(address) ?? 0) - this.#clock();
    return Math.max(0, Math.ceil(owed_ms / 1000 - BURST_SECONDS));
  }

  charge(address: string, units: number): void {
    const from = Math.max(this.#restoredAt.get(address) ?? 0, this.#clock());
    this.#restoredAt.delete(address);
    this.#restoredAt.set(address, from + units * this.#unit_ms);
    if (this.#restoredAt.size > MAX_ADDRESSES) this.#restoredAt.delete(this.#restoredAt.keys().next().value!);
  }
}
