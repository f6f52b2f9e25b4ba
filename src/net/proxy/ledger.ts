import type { Blocked, Budget, Exchange, ProxyRecord } from './records.ts';

export interface LedgerOptions {
  /** Model calls past this many are refused. */
  maxRequests?: number;
  /** Model calls are refused once input and output tokens add up to this many. */
  maxTokens?: number;
  /** `false` leaves the records to `onRecord`, for a proxy that is never drained. */
  keepsRecords?: boolean;
  /** Called as each record is completed, which is not always in `order`. */
  onRecord?: (record: ProxyRecord) => void;
}

/** An agent that hammers a closed door must not fill memory. */
const MAX_BLOCKED_RECORDS = 1000;
const MAX_TARGET_LENGTH = 200;
export const MAX_HOOK_BYTES_IN_ALL = 128 << 20;
/** What a record costs in memory, however small its event. */
const HOOK_OVERHEAD_BYTES = 1024;

/** Stands in for a count that the upstream did not report, so that a token budget still ends. */
const BYTES_PER_TOKEN = 4;

/** Keeps the proxy's records in order, and its budgets. */
export class Ledger {
  readonly #options: LedgerOptions;
  readonly #overBudget = new AbortController();
  /** What cuts each open request short, by its order. */
  readonly #open = new Map<number, () => void>();
  readonly #whenIdle: (() => void)[] = [];
  readonly #records: ProxyRecord[] = [];
  #next = 0;
  #blocked = 0;
  #hook_bytes = 0;
  #calls = 0;
  #tokens = 0;

  constructor(options: LedgerOptions) {
    this.#options = options;
  }

  get overBudget(): AbortSignal {
    return this.#overBudget.signal;
  }

  /** Takes the next place in the order. It must be ended by `close`. */
  open(cut: () => void): { order: number; at: number } {
    this.#open.set(this.#next, cut);
    return { order: this.#next++, at: Date.now() };
  }

  close(order: number, record?: ProxyRecord): void {
    this.#open.delete(order);
    if (record) this.#add(record);
    if (this.#open.size === 0) for (const resolve of this.#whenIdle.splice(0)) resolve();
  }

  block(reason: Blocked['reason'], target: string): void {
    if (this.#blocked++ >= MAX_BLOCKED_RECORDS) return;
    const place = { order: this.#next++, at: Date.now() };
    this.#add({ kind: 'blocked', ...place, reason, target: target.slice(0, MAX_TARGET_LENGTH) });
  }

  /** Counts one more model call, or names the budget that forbids it. */
  admit(target: string): Budget | undefined {
    const { maxRequests = Infinity, maxTokens = Infinity } = this.#options;
    const spent = this.#calls >= maxRequests ? 'max_requests' : this.#tokens >= maxTokens ? 'max_tokens' : undefined;
    if (spent) {
      this.block(spent, target);
      this.#overBudget.abort(spent);
    } else this.#calls++;
    return spent;
  }

  /** Whether there is room for one more hook event of this size. */
  admitHook(bytes: number): boolean {
    this.#hook_bytes += bytes + HOOK_OVERHEAD_BYTES;
    return this.#hook_bytes <= MAX_HOOK_BYTES_IN_ALL;
  }

  /** Cuts what is still open, and hands over the records since the last time. */
  async drain(): Promise<ProxyRecord[]> {
    if (this.#open.size > 0) {
      const idle = new Promise<void>((resolve) => this.#whenIdle.push(resolve));
      for (const cut of [...this.#open.values()]) cut();
      await idle;
    }
    this.#blocked = this.#hook_bytes = 0;
    return this.#records.splice(0).sort((a, b) => a.order - b.order);
  }

  #add(record: ProxyRecord): void {
    if (this.#options.keepsRecords !== false) this.#records.push(record);
    if (record.kind === 'call' && record.outcome !== 'rejected' && record.outcome !== 'unreachable') {
      this.#tokens += record.input_tokens ?? record.request_bytes / BYTES_PER_TOKEN;
      this.#tokens += record.output_tokens ?? estimateOutput(record);
    }
    this.#options.onRecord?.(record);
  }
}

/** A stream wraps each token in an event of about this size. */
const BYTES_PER_STREAMED_TOKEN = 200;

function estimateOutput({ response_bytes, content_type }: Exchange): number {
  return response_bytes / (content_type?.includes('event-stream') ? BYTES_PER_STREAMED_TOKEN : BYTES_PER_TOKEN);
}
