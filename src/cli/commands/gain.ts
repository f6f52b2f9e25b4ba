import { gain, MEASURES } from '../../gate/delegate/gain.ts';
import { readTasks } from '../../gate/delegate/read-tasks.ts';
import type { Estimate } from '../../lab/sweep/statistics.ts';
import { homePath } from '../../store/home.ts';
import { argument, defineCommand, flag, table } from '../command.ts';
import { durationMs, gateFlags } from '../options/gate-flags.ts';
import { workerFlags } from '../options/worker-flags.ts';

const { upstream, read, checkTimeout } = gateFlags;

function shown({ mean, ci95 }: Estimate, digits: number): string | null {
  if (mean === null) return null;
  return `${mean.toFixed(digits)}${ci95 ? ` (${ci95.map((end) => end.toFixed(digits)).join(' to ')})` : ''}`;
}

export default defineCommand({
  details: 'Each line of the file is {"task", "check", "held_out"}. Both ways are scored on the held-out check alone.',
  examples: ['vacant gain examples/gain-tasks.jsonl --substrate openai:my-model --upstream http://127.0.0.1:1234/v1'],
  params: {
    path: argument.text('tasks', 'A JSON Lines file'),
    ...workerFlags,
    ...{ upstream, read, checkTimeout },
    jobs: flag.integer('jobs', 'Tasks at once', { default: 2, min: 1, max: 32, placeholder: 'N' }),
  },
  async run({ path, checkTimeout, ...values }, context) {
    const tasks = readTasks(path);
    const result = await gain(tasks, {
      ...values,
      home: homePath(process.env),
      env: process.env,
      checkTimeoutMs: durationMs(checkTimeout, 'check-timeout'),
      signal: context.stopSignal(),
      onProgress: (done) => context.progress('Tasks', done, tasks.length),
    });
    for (const { id, failure } of result.results) if (failure !== null) context.warn(`"${id}" is left out. ${failure}`);
    const rows = MEASURES.map((name) => [
      name,
      ...[result.one_shot, result.gated, result.gain].map((arm) => shown(arm[name], name === 'tokens' ? 0 : 2)),
    ]);
    const heading = `${result.model} on ${result.scored} of ${tasks.length} tasks, with 95% intervals`;
    return { result, render: () => [heading, table(['', 'one shot', 'gated', 'gain'], rows)] };
  },
});
