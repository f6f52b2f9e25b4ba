import { workerData } from 'node:worker_threads';
import type { Source } from '../own-code/compile-source.ts';
import { OwnCode } from '../own-code/own-code.ts';
import { type Batch, type BatchResult, runBatch } from './batch.ts';

// Tinypool puts its own data first.
const [, sources] = workerData as [unknown, Source[]];
const own = await OwnCode.from(sources);

export default (batch: Batch): BatchResult => runBatch(batch, own);
