import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeProfile } from '../../src/engine/digest.ts';
import { ECHO } from '../../src/store/create-identity.ts';
import { createLiveLog } from '../../src/store/live-log.ts';
import { Logbook } from '../../src/store/logbook.ts';
import { fastestCrypto } from '../../src/store/native-crypto.ts';
import { saveSnapshot, slimmed } from '../../src/store/snapshot.ts';
import { Agenda, chanceOf } from './chance.ts';
import { type Life, SimulatedDisk } from './simulated-disk.ts';
import { Witness } from './witness.ts';

export const START_MS = 1_800_000_000_000;
const PROCESSES = 2;

/** A key, and the bytes of a logbook that holds its birth. */
export async function bornVacant(name: string) {
  const signer = fastestCrypto().signer(Buffer.alloc(32, name));
  const [chance, agenda] = [chanceOf(0), new Agenda()];
  agenda.wait = async () => {};
  const stored = new SimulatedDisk(chance, agenda, () => {});
  const disk = stored.seenBy({ dead: false });
  createLiveLog('log', { origin: signer.id, sealer: signer, disk });
  const logbook = new Logbook({ log: 'log', content: 'content' }, signer, { disk, clock: () => START_MS });
  const profile = makeProfile({ capabilities: [ECHO], substrates: ['mock'] });
  await logbook.execute({ type: 'create', label: name, profile });
  return { name, signer, log: Buffer.from(disk.open('log', 'read').read(0, Number.POSITIVE_INFINITY)) };
}

interface Process<Program> extends Life {
  logbook: Logbook;
  program: Program;
}

/** One vacant's disk, and the processes that have its logbook open. */
export class Machine<Program> {
  readonly name: string;
  readonly disk: SimulatedDisk;
  readonly witness: Witness;
  readonly #processes: Process<Program>[] = [];
  readonly #snapshot: string;
  readonly #start: () => Process<Program>;
  readonly #chance;

  constructor({ name, signer, log }, world, program: (logbook: Logbook, life: Life) => Program) {
    this.name = name;
    this.#chance = world.chance;
    this.disk = new SimulatedDisk(world.chance, world.agenda, world.count);
    this.disk.put('log', log);
    this.witness = new Witness(this.disk);
    this.#snapshot = join(world.folder, `${name}.snapshot`);
    this.#start = () => {
      const life = { dead: false };
      const files = { log: 'log', content: 'content', snapshot: this.#snapshot };
      const logbook = new Logbook(files, signer, { disk: this.disk.seenBy(life), clock: world.clock });
      return Object.assign(life, { logbook, program: program(logbook, life) });
    };
  }

  /** A dead process is started again when it is next needed. */
  anyProcess(): Process<Program> {
    const slot = this.#chance.below(PROCESSES);
    if (this.#processes[slot]?.dead !== false) this.#processes[slot] = this.#start();
    return this.#processes[slot];
  }

  killOne(): void {
    this.disk.kill(this.anyProcess());
  }

  cutPower(): void {
    for (const life of this.#processes) if (life) this.disk.kill(life);
    this.disk.cutPower();
  }

  /** A logbook does this itself only after a thousand entries. As there, the snapshot may be ahead of the last sync. */
  snapshot(): void {
    const { logbook } = this.anyProcess();
    const position = logbook.position();
    saveSnapshot(this.#snapshot, { position, state: slimmed(logbook.state) });
    if (this.#chance.happens(0.1)) writeFileSync(this.#snapshot, 'torn', { flag: 'r+' });
  }
}
