import { workerData } from 'node:worker_threads';
import type { Source } from '../own-code/compile-source.ts';
import { OwnCode } from '../own-code/own-code.ts';
import { batchPlayer } from './batch.ts';
import { buildDigest } from './build-digest.ts';

// Tinypool does not notice a thread that leaves by itself, and would wait for its batch for ever.
Object.assign(process, {
  exit(): never {
    throw new Error('a scenario or mechanism may not call process.exit');
  },
});

// Tinypool puts its own data first.
const [, { sources, build }] = workerData as [unknown, { sources: Source[]; build: string }];
// A thread may start long after its process did, and its runs would be kept under the old build's name.
if (buildDigest() !== build) throw new Error('Vacant was upgraded or rebuilt while it ran. Start it again');
const own = await OwnCode.from(sources);

export default batchPlayer(own);
