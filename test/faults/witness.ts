import assert from 'node:assert/strict';
import { auditLog } from '../../src/engine/format/audit-log.ts';
import { optionsFor, Referee } from '../../src/projections/referee.ts';
import { LogCursor } from '../../src/store/log-cursor.ts';
import { fastestCrypto } from '../../src/store/native-crypto.ts';
import type { SimulatedDisk } from './simulated-disk.ts';

/** Reads only what one vacant's disk is sure to keep, and holds it against what was acknowledged. */
export class Witness {
  readonly #disk: SimulatedDisk;
  readonly #cursor: LogCursor;
  /** The signatures of events and seals. */
  readonly #signatures = new Set<string>();
  readonly #texts: string[] = [];
  #log: Buffer = Buffer.alloc(0);
  #content: Buffer = Buffer.alloc(0);

  constructor(disk: SimulatedDisk) {
    this.#disk = disk;
    const file = { size: () => this.#log.length, read: (at, length) => this.#log.subarray(at, at + length) };
    this.#cursor = new LogCursor('log', file, fastestCrypto());
  }

  /** Sealed bytes never change, new ones are whole lines under good seals, and acknowledged texts stay. */
  look(): void {
    const [log, content] = [this.#disk.durable('log'), this.#disk.durable('content')];
    if (log !== this.#log) {
      const { bytes } = this.#cursor.extent;
      assert(log.subarray(0, bytes).equals(this.#log.subarray(0, bytes)), 'lost: sealed lines changed');
      this.#log = log;
      for (const { entries, checkpoint } of this.#cursor.advance()) {
        this.#signatures.add(checkpoint.sig);
        for (const entry of entries) this.#signatures.add((entry.type === 'received' ? entry.event : entry).sig);
      }
    }
    if (content === this.#content) return;
    this.#content = content;
    for (const text of this.#texts) this.#checkText(text);
  }

  acknowledged(what: string, { sig }: { sig: string }, text?: string): void {
    this.look();
    assert(this.#signatures.has(sig), `lost: ${what} was acknowledged before it was durable`);
    if (text === undefined) return;
    this.#checkText(text);
    this.#texts.push(text);
  }

  /** Signatures, sequence and rules. The log only grew, so this also covers each earlier step. */
  async audit(): Promise<void> {
    const { problem } = await auditLog([this.#disk.durable('log')], fastestCrypto(), {
      rules(opened) {
        const referee = new Referee(optionsFor(opened));
        return (entry) => referee.admit(entry);
      },
    });
    assert(problem === undefined, `a log does not verify: ${problem?.message}`);
  }

  #checkText(text: string): void {
    const isKept = this.#content.includes(`"text":${JSON.stringify(text)}}\n`);
    assert(isKept, `lost: the text "${text}" was acknowledged before it was durable`);
  }
}
