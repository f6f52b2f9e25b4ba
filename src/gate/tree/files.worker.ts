export { runBatch as default } from './file-jobs.ts';
