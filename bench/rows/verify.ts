import type { SignMode } from '../../src/engine/events.ts';
import { runDemo } from '../../src/lab/run-demo.ts';
import { planRun } from '../../src/scenarios/plan.ts';
import { verifyWithRules } from '../../src/store/verify-with-rules.ts';
import { type Bench, cpuMs, elapsedMs, type Figure, median } from '../frame.ts';

export default async function* verify({ v_ms, folder }: Bench): AsyncIterable<Figure> {
  /** The median of whole verifications of the default `market` log, from opening the file to the report. */
  async function row(work: string, sign: SignMode, workers: number, runs: number, at_least: number): Promise<Figure> {
    const { log } = await runDemo(planRun('market', { sign }), { directory: folder });
    async function check(): Promise<void> {
      const { ok, problem } = await verifyWithRules(log.path!, { workers });
      if (!ok) throw new Error(`The log does not verify: ${problem?.message}`);
    }
    const [elapsed, cpu]: [number[], number[]] = [[], []];
    for (let run = 0; run < runs; run++) cpu.push(await cpuMs(async () => elapsed.push(await elapsedMs(check))));
    const detail = `${log.events} events in ${median(elapsed).toFixed(0)} ms, ${median(cpu).toFixed(0)} ms of CPU`;
    return { work, value: (log.events * v_ms) / median(elapsed), unit: 'events per V', target: { at_least }, detail };
  }

  yield await row('a seals log with rules, one thread', 'seals', 1, 5, 20);
  yield await row('an each log with rules, two threads', 'each', 2, 1, 1.6);
}
