import { workerData } from 'node:worker_threads';
import type { Source } from '../own-code/compile-source.ts';
import { OwnCode } from '../own-code/own-code.ts';
import { type Batch, type BatchResult, runBatch } from './batch.ts';

// Tinypool does not notice a thread that leaves by itself, and would wait for its batch for ever.
Object.assign(process, {
  exit(): never {
    throw new Error('a scenario or mechanism may not call process.exit');
  },
});

// Tinypool puts its own data first.
const [, sources] = workerData as [unknown, Source[]];
const own = await OwnCode.from(sources);

export default (batch: Batch): BatchResult => runBatch(batch, own);
