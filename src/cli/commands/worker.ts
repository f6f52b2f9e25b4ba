import { serveQueue } from '../../lab/queue/serve-queue.ts';
import { defineCommand, flag } from '../command.ts';
import { workersFlag } from '../options/lab.ts';
import { loadFlag } from '../options/settings.ts';

export default defineCommand({
  details: 'Runs until it is stopped. No code travels through the queue, so --load the files that the sweeps use.',
  examples: ['vacant worker --queue redis://localhost:6379 --load mine.ts'],
  params: {
    queue: flag.text('queue', 'The Redis or Valkey server', { required: true, placeholder: 'URL' }),
    workers: workersFlag,
    load: loadFlag,
  },
  async run(values, context) {
    const stopped = context.untilStopped();
    const worker = await serveQueue({ ...values, onNote: context.warn });
    const { queue, threads, build } = worker;
    context.note(`Taking runs from ${queue} (build ${build}, threads: ${threads}). Ctrl-C stops.`);
    await stopped;
    await worker.close();
    return { result: { queue, threads, build, runs: worker.runs() } };
  },
});
