import { attemptsIn } from '../../engine/rules/gate-verdict.ts';
import { type Estimate, estimateDifference, estimateMean, estimateShare } from '../../lab/sweep/statistics.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { findUpstreams } from '../../net/proxy/upstreams.ts';
import { realHome } from '../run/gate-options.ts';
import { RunFolder } from '../run/run-folder.ts';
import { readEvents } from '../run/run-log.ts';
import { chooseWorker } from './choose-worker.ts';
import { DEFAULT_ATTEMPTS, type DelegateOptions, delegate } from './delegate.ts';
import type { Task } from './read-tasks.ts';
import { scoreAttempt } from './score-attempt.ts';

export interface GainOptions extends Omit<DelegateOptions, 'workspace' | 'files' | 'answerFile' | 'channel'> {
  /** Tasks at once. */
  jobs?: number;
  onProgress?(done: number): void;
}

export interface Shipment {
  outcome: 'right' | 'wrong' | 'refused';
  tokens: number | null;
}

export interface TaskResult {
  id: string;
  run_id: string;
  receipt: string | null;
  attempts: number;
  /** Both are `null` after an infrastructure failure, which `failure` then names. */
  one_shot: Shipment | null;
  gated: Shipment | null;
  failure: string | null;
}

export const MEASURES = ['pass_rate', 'wrong_deliveries', 'refusals', 'tokens'] as const;
type Measure = (typeof MEASURES)[number];
export type Measures = Record<Measure, Estimate>;

export interface GainResult {
  agent: string;
  model: string;
  max_attempts: number;
  tasks: number;
  scored: number;
  one_shot: Measures;
  gated: Measures;
  /** Gated less one shot, task by task. */
  gain: Measures;
  results: TaskResult[];
}

const OUTCOMES = { pass_rate: 'right', wrong_deliveries: 'wrong', refusals: 'refused' } as const;

/** Compares shipping a model's first answer with gate-and-retry. Both share that first answer, which pairs them. */
export async function gain(tasks: readonly Task[], given: GainOptions): Promise<GainResult> {
  const home = realHome(given.home);
  // Chosen once: routing afresh would mix the gate's gain with a change of model.
  const worker = await chooseWorker(home, given, findUpstreams(given.env, given.upstream));
  const failed = new AbortController();
  const signal = AbortSignal.any([failed.signal, ...(given.signal ? [given.signal] : [])]);
  const options = { ...given, home, signal, to: given.to ?? (given.substrate ? undefined : worker.name) };
  const results: TaskResult[] = [];
  const queue = tasks.entries();
  let done = 0;
  async function work(): Promise<void> {
    for (const [index, task] of queue) {
      if (signal.aborted) return;
      results[index] = await runTask(task, options);
      given.onProgress?.(++done);
    }
  }
  await Promise.all(Array.from({ length: given.jobs ?? 1 }, () => work().catch((error) => failed.abort(error))));
  if (given.signal?.aborted) throw new VacantError('interrupted', 'Stopped. `vacant runs` lists the finished tasks.');
  signal.throwIfAborted();
  const scored = results.filter(({ failure }) => failure === null).length;
  if (scored === 0) throw new VacantError('nothing_scored', `No task could be scored. ${results[0]?.failure ?? ''}`);
  const max_attempts = given.attempts ?? DEFAULT_ATTEMPTS;
  return {
    agent: worker.name,
    model: worker.model,
    max_attempts,
    tasks: tasks.length,
    scored,
    ...compare(results),
    results,
  };
}

function compare(results: readonly TaskResult[]): Pick<GainResult, 'one_shot' | 'gated' | 'gain'> {
  const column = (arm: 'one_shot' | 'gated', name: Measure): number[] =>
    results.map(({ [arm]: shipped }) => {
      if (shipped === null) return NaN;
      return name === 'tokens' ? (shipped.tokens ?? NaN) : Number(shipped.outcome === OUTCOMES[name]);
    });
  const each = (estimate: (name: Measure) => Estimate): Measures =>
    Object.fromEntries(MEASURES.map((name) => [name, estimate(name)])) as Measures;
  const armOf = (arm: 'one_shot' | 'gated'): Measures =>
    each((name) => (name === 'tokens' ? estimateMean : estimateShare)(column(arm, name)));
  return {
    one_shot: armOf('one_shot'),
    gated: armOf('gated'),
    gain: each((name) => estimateDifference(column('gated', name), column('one_shot', name), name !== 'tokens')),
  };
}

function total(input: number | null, output: number | null): number | null {
  return input === null || output === null ? null : input + output;
}

async function runTask(task: Task, options: GainOptions): Promise<TaskResult> {
  const setting = { ...options, files: task.files, answerFile: task.answer_file, channel: 'harness' as const };
  const { verdict, message, run_id, receipt, attempts, tokens } = await delegate(task.task, task.check, setting);
  const row = { id: task.id, run_id, receipt, attempts };
  if (verdict === 'infra_failure') return { ...row, one_shot: null, gated: null, failure: message };
  const run = new RunFolder(options.home, run_id);
  const score = async (attempt: number): Promise<Shipment['outcome']> =>
    (await scoreAttempt(task, run, attempt, options)) ? 'right' : 'wrong';
  const first = await score(1);
  const last = verdict === 'refused' ? 'refused' : attempts === 1 ? first : await score(attempts);
  const { input_tokens, output_tokens } = attemptsIn(readEvents(run))[0]!.traffic;
  return {
    ...row,
    one_shot: { outcome: first, tokens: total(input_tokens, output_tokens) },
    gated: { outcome: last, tokens: total(tokens.input, tokens.output) },
    failure: null,
  };
}
