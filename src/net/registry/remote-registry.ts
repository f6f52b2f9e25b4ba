import { setTimeout as sleep } from 'node:timers/promises';
import type { LogOpened, Received, VacantEvent } from '../../engine/events.ts';
import { auditLog, type Chunks, type EntryRules } from '../../engine/format/audit-log.ts';
import { verifyEvent } from '../../engine/format/event-signature.ts';
import { firstFalseClaim } from '../../engine/format/signature-batch.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { refuseDerivedKeys } from '../../store/live-log.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { CHUNK_BYTES } from '../../store/read-chunks.ts';
import type { HaloPage, HaloQuery, Registry, Submitted } from './registry.ts';
import { RegistryCopy, type Seen } from './registry-copy.ts';

const TIMEOUT_MS = 120_000;
/** How long a request waits in all for a registry that asks it to slow down. */
const MAX_WAIT_SECONDS = 30;

/** A registry over HTTP. Each event that it gives is checked against its author's key. */
export class RemoteRegistry implements Registry {
  readonly #url: string;
  readonly #copy: RegistryCopy;

  /** `folder` keeps what this reader has seen. */
  constructor(url: string, folder: string) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new VacantError('bad_url', `A registry's URL looks like http://localhost:8600, not "${url}".`, 'usage');
    }
    const { origin, pathname } = new URL(url);
    this.#url = origin + pathname.replace(/\/+$/, '');
    this.#copy = new RegistryCopy(this.#url, folder);
  }

  async submit(events: readonly VacantEvent[]): Promise<Submitted> {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ events }) };
    const { added, checkpoint } = await this.#json<Submitted>('/v1/events', init);
    if (typeof added !== 'number' || checkpoint === undefined) throw this.#notARegistry();
    return { added, checkpoint };
  }

  async halos(query: HaloQuery = {}): Promise<HaloPage> {
    const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
    const { halos, next = null } = await this.#json<HaloPage>(
      `/v1/halos?${new URLSearchParams(given as [string, string][])}`,
    );
    if (!Array.isArray(halos) || (next !== null && typeof next !== 'string')) throw this.#notARegistry();
    for (const halo of halos) {
      const genuine = verifyEvent(halo, fastestCrypto()) && halo.type === 'halo.published';
      const { id, capability } = query;
      if (genuine && (id ?? halo.by) === halo.by && (!capability || halo.capabilities.includes(capability))) continue;
      throw new VacantError('bad_listing', `${this.#url} listed a halo that is forged or was not asked for.`);
    }
    return { halos, next };
  }

  async entries(): Promise<Received[]> {
    const seen = this.#copy.seen();
    const head = seen && this.#copy.head();
    try {
      return await this.#read(seen, head);
    } catch (error) {
      if (head === undefined || ['registry_unreachable', 'rate_limited'].includes((error as VacantError).code))
        throw error;
      // Only the whole log can tell a damaged copy from a log that was cut, rewritten or replaced.
      return this.#read(seen);
    }
  }

  async close(): Promise<void> {}

  /** Fetches what follows `head`, and verifies the two as one log. */
  async #read(seen: Seen | undefined, head: Uint8Array = new Uint8Array(0)): Promise<Received[]> {
    const crypto = fastestCrypto();
    const response = await this.#fetch(`/v1/log?from=${head.length}`);
    const fetched: Uint8Array[] = [];
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for (let at = 0; at < head.length; at += CHUNK_BYTES) yield head.subarray(at, at + CHUNK_BYTES);
      for await (const chunk of (response.body ?? []) as Chunks) {
        fetched.push(chunk);
        yield chunk;
      }
    }
    const entries: Received[] = [];
    // The kept root covers what came before, so each signature and seal is checked once in a reader's life.
    const rules = (opened: LogOpened): EntryRules => {
      refuseDerivedKeys(this.#url, opened);
      return (entry, position) => {
        if (entry.type !== 'received') return undefined;
        entries.push(entry);
        if (position <= (seen?.events ?? 0) || verifyEvent(entry.event, crypto)) return undefined;
        return { refused: 'bad_signature', message: "the event does not match its author's signature" };
      };
    };
    const report = await auditLog(chunks(), crypto, { checkpoint: seen, signatures: false, rules }, async (seals) =>
      fetched.length === 0 ? -1 : firstFalseClaim(crypto, seals),
    ).catch((error: unknown) => {
      throw error instanceof VacantError ? error : this.#unreachable(error);
    });
    if (report.key === null) throw this.#notARegistry();
    if (report.problem !== undefined) {
      const { code, line, message } = report.problem;
      const advice = seen ? ` If its owner started it afresh, delete ${this.#copy.checkpointPath}.` : '';
      throw new VacantError(code, `The log of ${this.#url} fails verification at line ${line}: ${message}.${advice}`);
    }
    const { origin, key, blocks, root, events } = report;
    if (blocks !== seen?.blocks || head.length === 0) {
      this.#copy.keep({ key, origin: origin!, blocks, root: root!, events }, Buffer.concat([head, ...fetched]));
    }
    return entries;
  }

  async #json<Body>(path: string, init?: RequestInit): Promise<Partial<Body>> {
    const response = await this.#fetch(path, init);
    return (await response.json().catch(() => undefined)) ?? {};
  }

  async #fetch(path: string, init?: RequestInit, patience: number = MAX_WAIT_SECONDS): Promise<Response> {
    const options = { ...init, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
    const response = await fetch(this.#url + path, options).catch((error: unknown) => this.#unreachable(error));
    if (response.ok) return response;
    const body = (await response.json().catch(() => undefined)) as { error?: Partial<VacantError> } | undefined;
    const seconds = response.status === 429 ? Number(response.headers.get('retry-after')) : 0;
    if (seconds >= 1 && seconds <= patience) {
      await sleep(seconds * 1000);
      return this.#fetch(path, init, patience - seconds);
    }
    const { code, message } = body?.error ?? {};
    if (typeof code !== 'string' || typeof message !== 'string' || response.status === 404)
      throw this.#notARegistry(response.status);
    throw new VacantError(code, `${this.#url}: ${message}`, response.status === 400 ? 'usage' : 'failure');
  }

  #unreachable(error: unknown): never {
    const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const reason = cause?.code ?? cause?.message ?? message;
    const advice = 'Check the URL, and that `vacant registry serve` is running';
    throw new VacantError('registry_unreachable', `Cannot reach the registry at ${this.#url} (${reason}). ${advice}.`);
  }

  #notARegistry(status?: number): VacantError {
    const how = status === undefined ? '' : ` (HTTP ${status})`;
    return new VacantError('not_a_registry', `${this.#url} does not answer as a registry${how}. Check the URL.`);
  }
}
