import { basename } from 'node:path';
import { runDemo } from '../../lab/run-demo.ts';
import { planRun } from '../../scenarios/plan.ts';
import { type JobContext, type Query, settingsIn } from '../protocol.ts';
import { EventTail } from './event-tail.ts';

/** Does what `vacant demo` does, and names the log. */
export async function play(query: Query, { directory, signal, report }: JobContext): Promise<{ log: string }> {
  // planRun checks the seed, and takes it as text too.
  const plan = planRun(query.scenario ?? '', { seed: query.seed as number | undefined, set: settingsIn(query) });
  const tail = new EventTail();
  const labels = new Map<string, string>();
  const { log } = await runDemo(plan, {
    directory,
    signal,
    onEvent(event) {
      if (event.type === 'vacant.born') labels.set(event.by, event.label);
      tail.add(event);
    },
    onProgress: (share) =>
      report(() => ({ share, position: tail.count, events: tail.rows((id) => labels.get(id) ?? id) })),
  });
  return { log: basename(log.path!) };
}
