import type { Checkpoint } from '../../log/checkpoint.ts';
import type { Crypto } from '../../log/crypto.ts';
import type { Entry, LogOpened, SignMode } from '../events.ts';
import type { Refusal } from '../refusal.ts';
import { type Block, BlockReader, type LogProblem } from './block-reader.ts';
import { Claims } from './claims.ts';
import { EntryChecker, problemAt } from './entry-checker.ts';
import { quote } from './shape-error.ts';
import { type BatchChecker, CLAIMS_PER_BATCH, firstFalseClaim } from './signature-batch.ts';

/** `position` counts entries from 1. */
export type EntryRules = (entry: Entry, position: number) => Refusal | undefined;

export interface AuditOptions {
  /** Called once the header's seal has been checked. Only entries that passed every other check reach the result. */
  rules?: (opened: LogOpened) => EntryRules;
  /** The last position that the rules see. The rest of the log still gets the other checks. */
  until?: number;
  /** `false` skips authors' signatures. Those of seals are always checked. */
  signatures?: boolean;
  /** A checkpoint kept elsewhere, which the log must still lead up to. */
  checkpoint?: Checkpoint;
}

export interface LogReport {
  ok: boolean;
  /** From the header, or `null` if that could not be read. */
  origin: string | null;
  key: string | null;
  sign: SignMode | null;
  /** Whether it was made from a table of ratings, which their raters never signed. */
  imported: boolean | null;
  /** Which checks were applied, up to the problem if there is one. */
  checked: { seals: boolean; signatures: boolean; citations: boolean; rules: boolean; checkpoint: boolean };
  /** These three cover the blocks that passed. */
  events: number;
  blocks: number;
  root: string | null;
  finished: boolean;
  /** What follows a live log's last seal; `null` after a problem. */
  unsealed_bytes: number | null;
  problem?: LogProblem;
}

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** The blocks from one chunk, waiting for their signatures. */
interface Stage {
  blocks: Block[];
  claims: number;
  forgery: Promise<LogProblem | undefined>;
  /** Found without signatures. A false claim comes before it. */
  problem: LogProblem | undefined;
}

/** Enough to keep other threads busy while this one reads on. */
const MAX_OPEN_CLAIMS = 8192;

/** Checks a log as it streams by. Uses nothing of Node's, so it also runs in a browser. */
export async function auditLog(
  chunks: Chunks,
  crypto: Crypto,
  options: AuditOptions = {},
  checkBatch: BatchChecker = async (batch) => firstFalseClaim(crypto, batch),
): Promise<LogReport> {
  const audit = new Audit(crypto, options, checkBatch);
  for await (const chunk of chunks) if (!(await audit.push(chunk))) break;
  return audit.end();
}

class Audit {
  readonly #crypto: Crypto;
  readonly #options: AuditOptions;
  readonly #checkBatch: BatchChecker;
  readonly #reader: BlockReader;
  readonly #stages: Stage[] = [];
  #checker: EntryChecker | undefined;
  #rules: EntryRules | undefined;
  #passed: Block | undefined;
  #problem: LogProblem | undefined;

  constructor(crypto: Crypto, options: AuditOptions, checkBatch: BatchChecker) {
    this.#crypto = crypto;
    this.#options = options;
    this.#checkBatch = checkBatch;
    this.#reader = new BlockReader(crypto);
  }

  /** Resolves to whether more bytes are wanted. */
  async push(chunk: Uint8Array): Promise<boolean> {
    const blocks = this.#reader.push(chunk);
    if (blocks.length > 0) this.#stages.push(this.#stage(blocks));
    while (this.#problem === undefined && this.#mustSettle()) await this.#settle(this.#stages.shift()!);
    return this.#problem === undefined && this.#reader.damage === undefined;
  }

  async end(): Promise<LogReport> {
    while (this.#problem === undefined && this.#stages.length > 0) await this.#settle(this.#stages.shift()!);
    this.#problem ??= (await this.#damage()) ?? this.#shortOfCheckpoint();
    return this.#report();
  }

  /** Entries wait only while enough signatures wait with them: holding them longer just costs memory. */
  #mustSettle(): boolean {
    const last = this.#stages.at(-1);
    if (last === undefined) return false;
    if (last.problem !== undefined || last.claims < CLAIMS_PER_BATCH) return true;
    return this.#stages.length > 1 && this.#stages.reduce((total, stage) => total + stage.claims, 0) > MAX_OPEN_CLAIMS;
  }

  #entryChecker(): EntryChecker {
    this.#checker ??= new EntryChecker(this.#reader.opened!, this.#crypto, this.#options.signatures !== false);
    return this.#checker;
  }

  #stage(blocks: Block[]): Stage {
    const checker = this.#entryChecker();
    const claims = new Claims(this.#checkBatch);
    let problem: LogProblem | undefined;
    for (const block of blocks) {
      checker.claimSeal(block, claims);
      problem = this.#offCheckpoint(block) ?? checker.check(block, true, claims);
      if (problem !== undefined) break;
    }
    return { blocks, claims: claims.count, forgery: claims.close(), problem };
  }

  async #settle(stage: Stage): Promise<void> {
    const problem = (await stage.forgery) ?? stage.problem;
    for (const block of stage.blocks) {
      if (problem === undefined || problem.line > block.sealPlace.line) {
        this.#problem = this.#feed(block, block.entries.length);
      } else {
        // An entry before the bad one may break a rule. Under a bad seal, though, none is vouched for.
        const sound = problem.line === block.sealPlace.line ? 0 : problem.line - block.firstLine;
        this.#problem = (sound > 0 ? this.#feed(block, sound) : undefined) ?? problem;
      }
      if (this.#problem !== undefined) return;
      this.#passed = block;
    }
  }

  #feed(block: Block, count: number): LogProblem | undefined {
    this.#rules ??= this.#options.rules?.(this.#reader.opened!);
    const rules = this.#rules;
    if (rules === undefined) return undefined;
    const before = block.extent.events - block.entries.length;
    const end = Math.min(count, (this.#options.until ?? Number.POSITIVE_INFINITY) - before);
    for (let index = 0; index < end; index++) {
      const refusal = rules(block.entries[index]!, before + index + 1);
      if (refusal !== undefined) return problemAt(block, index, { code: refusal.refused, message: refusal.message });
    }
    return undefined;
  }

  /** A seal can only say that its block is wrong. Signatures, citations and `seq` can often say which line. */
  async #damage(): Promise<LogProblem | undefined> {
    this.#reader.end();
    const { damage } = this.#reader;
    if (damage === undefined || damage.suspects.entries.length === 0) return damage?.problem;
    if (damage.problem.code === 'block_out_of_place') return damage.problem;
    const claims = new Claims(this.#checkBatch);
    const found = this.#entryChecker().check(damage.suspects, false, claims);
    return (await claims.close()) ?? found ?? damage.problem;
  }

  #offCheckpoint({ checkpoint, sealPlace }: Block): LogProblem | undefined {
    const kept = this.#options.checkpoint;
    if (kept === undefined) return undefined;
    if (kept.origin !== checkpoint.origin) {
      const message = `the checkpoint is of the log ${quote(kept.origin)}, and this is ${quote(checkpoint.origin)}`;
      return { code: 'other_origin', message, line: 1, byte_offset: 0 };
    }
    if (kept.blocks !== checkpoint.blocks || kept.root === checkpoint.root) return undefined;
    const message = `the root after block ${kept.blocks} is not the checkpoint's: the log was rewritten before this seal`;
    return { code: 'log_rewritten', message, ...sealPlace };
  }

  #shortOfCheckpoint(): LogProblem | undefined {
    const kept = this.#options.checkpoint;
    const { bytes, lines, tree } = this.#reader.extent;
    if (kept === undefined || kept.blocks <= tree.size) return undefined;
    const message = `the log has ${tree.size} blocks and the checkpoint has ${kept.blocks}, so its tail was cut`;
    return { code: 'log_cut', message, line: lines + 1, byte_offset: bytes };
  }

  #report(): LogReport {
    const { opened } = this.#reader;
    const problem = this.#problem;
    const last = this.#passed?.checkpoint;
    return {
      ok: problem === undefined,
      origin: opened?.origin ?? null,
      key: opened?.key ?? null,
      sign: opened?.sign ?? null,
      imported: opened === undefined ? null : opened.imported !== undefined,
      checked: {
        seals: opened !== undefined,
        signatures: opened?.sign === 'each' && this.#options.signatures !== false,
        citations: opened?.sign === 'each',
        rules: this.#rules !== undefined,
        checkpoint: opened !== undefined && this.#options.checkpoint !== undefined,
      },
      events: this.#passed?.extent.events ?? 0,
      blocks: last?.blocks ?? 0,
      root: last?.root ?? null,
      finished: this.#passed?.finished ?? false,
      unsealed_bytes: problem === undefined ? this.#reader.unsealedBytes : null,
      ...(problem && { problem }),
    };
  }
}
