import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../engine/digest.ts';
import type { Received, VacantEvent } from '../../engine/events.ts';
import { auditLog, type Chunks } from '../../engine/format/audit-log.ts';
import { verifyEvent } from '../../engine/format/event-signature.ts';
import { utf8 } from '../../log/bytes.ts';
import type { Checkpoint } from '../../log/checkpoint.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { openRunWriter } from '../../store/run-writer.ts';
import { readStored, refuseNewer } from '../../store/stored-json.ts';
import type { HaloPage, HaloQuery, Registry, Submitted } from './registry.ts';

const TIMEOUT_MS = 120_000;

/** What a reader remembers of a registry, to notice if its log is later cut, rewritten or replaced. */
interface Seen extends Checkpoint {
  format: 1;
  url: string;
  key: string;
  /** The entries under this checkpoint, whose signatures have been checked. */
  events: number;
}

/** A registry over HTTP. Each event that it gives is checked against its author's key. */
export class RemoteRegistry implements Registry {
  readonly #url: string;
  readonly #folder: string;
  readonly #fileName: string;

  /** `folder` keeps the checkpoints that this reader has seen. */
  constructor(url: string, folder: string) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new VacantError('bad_url', `A registry's URL looks like http://localhost:8600, not "${url}".`, 'usage');
    }
    const { origin, pathname } = new URL(url);
    this.#url = origin + pathname.replace(/\/+$/, '');
    this.#folder = folder;
    this.#fileName = `${digestOf(this.#url).slice(0, 32)}.json`;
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
    const crypto = fastestCrypto();
    const seen = this.#seen();
    const entries: Received[] = [];
    const response = await this.#fetch('/v1/log');
    const report = await auditLog((response.body ?? []) as Chunks, crypto, {
      checkpoint: seen,
      signatures: false,
      rules: () => (entry, position) => {
        if (entry.type !== 'received') return undefined;
        entries.push(entry);
        // The kept root covers the earlier entries, so each signature is checked once in a reader's life.
        if (position <= (seen?.events ?? 0) || verifyEvent(entry.event, crypto)) return undefined;
        return { refused: 'bad_signature', message: "the event does not match its author's signature" };
      },
    }).catch((error: unknown) => this.#unreachable(error));
    if (report.key === null) throw this.#notARegistry();
    if (report.problem !== undefined) {
      const { code, line, message } = report.problem;
      const advice = seen ? ` If its owner started it afresh, delete ${join(this.#folder, this.#fileName)}.` : '';
      throw new VacantError(code, `The log of ${this.#url} fails verification at line ${line}: ${message}.${advice}`);
    }
    const { origin, key, blocks, root, events } = report;
    if (blocks !== seen?.blocks) {
      this.#remember({ format: 1, url: this.#url, key, origin: origin!, blocks, root: root!, events });
    }
    return entries;
  }

  async close(): Promise<void> {}

  #seen(): Pick<Seen, keyof Checkpoint | 'events'> | undefined {
    const path = join(this.#folder, this.#fileName);
    if (!existsSync(path)) return undefined;
    const { format, origin, root, blocks, events } = readStored(path);
    refuseNewer(path, format, 1);
    const isWhole =
      typeof origin === 'string' && typeof root === 'string' && [blocks, events].every(Number.isSafeInteger);
    if (format === 1 && isWhole) return { origin, root, blocks: blocks as number, events: events as number };
    throw new VacantError('bad_checkpoint', `${path} is no checkpoint that this release can read. Delete it.`);
  }

  #remember(seen: Seen): void {
    const writer = openRunWriter(this.#folder, this.#fileName, { secret: true });
    writer.write(utf8(`${JSON.stringify(seen)}\n`));
    writer.commit();
  }

  async #json<Body>(path: string, init?: RequestInit): Promise<Partial<Body>> {
    const response = await this.#fetch(path, init);
    return (await response.json().catch(() => undefined)) ?? {};
  }

  async #fetch(path: string, init?: RequestInit): Promise<Response> {
    const options = { ...init, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
    const response = await fetch(this.#url + path, options).catch((error: unknown) => this.#unreachable(error));
    if (response.ok) return response;
    const body = (await response.json().catch(() => undefined)) as { error?: Partial<VacantError> } | undefined;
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
