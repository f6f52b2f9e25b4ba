import { setImmediate } from 'node:timers/promises';
import { digestOf } from '../../engine/digest.ts';
import type { ParamTable, Settings } from '../../engine/params.ts';
import { canonicalJson } from '../../log/canonical-json.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Mechanism } from '../../projections/mechanisms/mechanism.ts';
import { originOf, type Plan, paramTable, planRun } from '../../scenarios/plan.ts';
import type { Scenario } from '../../scenarios/scenario.ts';
import { OwnCode } from '../own-code/own-code.ts';
import { backlogsOf, type CellWork } from './backlogs.ts';
import { batchPlayer, type Runner } from './batch.ts';
import { buildDigest } from './build-digest.ts';
import { dispatch } from './dispatch.ts';
import { checkRuns } from './grid.ts';
import type { SweepResult } from './result.ts';
import { type CachedRun, RunCache } from './run-cache.ts';
import { type Measures, Sample } from './sample.ts';
import type { Seeds } from './seeds.ts';
import { openThreadRunner } from './thread-runner.ts';

export interface LabOptions {
  /** A name, the path of your own file, or the scenario itself. */
  scenario: string | Scenario;
  /** Your own files of scenarios and mechanisms. */
  load?: readonly string[];
  /** An object cannot cross to a thread, so with these, or a scenario given as one, the calling thread does all. */
  mechanisms?: readonly Mechanism[];
  /** Threads. By default one a core, or a single one for work that is too short to repay more. */
  workers?: number;
  /** A `redis://` address, where `vacant worker` processes take the runs instead. */
  queue?: string;
  /** Where runs and results are kept. Without it nothing is written, and nothing resumes. */
  directory?: string;
  /** Plays every run again, even one that is kept. */
  fresh?: boolean;
  signal?: AbortSignal;
  onProgress?(stage: string, done: number, total: number): void;
  /** Hears what a person who is waiting would want to know. */
  onNote?(message: string): void;
}

export interface MeasureOptions {
  /** What the progress bar calls this work. */
  stage: string;
  /** For a part of a longer stage: the runs before it, and in all. */
  outOf?: [before: number, total: number];
  /** Sees the first run, and may throw to stop the rest. */
  onFirstRun?(measures: Measures): void;
}

/** Plays one scenario over cells and seeds, wherever it was told to, and never plays a kept run twice. */
export class Lab {
  readonly scenario: Scenario;
  readonly own: OwnCode;
  /** Runs taken from an earlier command, and runs played now. */
  readonly tally = { reused: 0, played: 0 };
  readonly #options: LabOptions;
  /** Code that was given as objects has no digest, so its runs can be neither sent away nor kept. */
  readonly #inline: boolean;
  readonly #build = buildDigest();
  readonly #refreshed = new Set<string>();
  #runner: Promise<Runner> | undefined;

  /** Lends a lab to `work`, and closes it however that ends. */
  static async use<Result>(options: LabOptions, work: (lab: Lab) => Promise<Result>): Promise<Result> {
    const own = await OwnCode.from(options.load);
    const scenario = typeof options.scenario === 'string' ? await own.scenario(options.scenario) : options.scenario;
    const lab = new Lab(scenario, own, options);
    try {
      const result = await work(lab);
      const { reused, played } = lab.tally;
      if (reused > 0) options.onNote?.(`Reused ${reused} finished runs and played ${played}.`);
      return result;
    } finally {
      await (await lab.#runner?.catch(() => undefined))?.close();
    }
  }

  private constructor(scenario: Scenario, own: OwnCode, options: LabOptions) {
    this.scenario = scenario;
    this.own = own;
    this.#options = options;
    this.#inline = typeof options.scenario !== 'string' || (options.mechanisms?.length ?? 0) > 0;
    if (options.queue !== undefined && (this.#inline || options.workers !== undefined)) {
      const message = this.#inline
        ? 'A queue cannot carry a scenario or mechanism that was given as an object. Give the path of its file.'
        : 'With --queue the runs are played elsewhere. Give --workers to `vacant worker` instead.';
      throw new VacantError('queue_conflict', message, 'usage');
    }
  }

  get mechanisms(): Mechanism[] {
    return [...this.own.mechanisms, ...(this.#options.mechanisms ?? [])];
  }

  get sources(): SweepResult['sources'] {
    return this.own.sources.map(({ path, sha256 }) => ({ path, sha256 }));
  }

  table(): ParamTable {
    return paramTable(this.scenario, this.mechanisms);
  }

  plan(set: Settings): Plan {
    return planRun(this.scenario, { set, seed: 0, mechanisms: this.mechanisms });
  }

  /** A name that changes with the request and with the code that answers it. */
  nameFor(request: object): string {
    const sources = this.own.sources.map(({ sha256 }) => sha256);
    return `${this.scenario.name}-${digestOf(canonicalJson({ request, sources, build: this.#build })).slice(0, 12)}`;
  }

  /** A sample for each cell, all on the same seeds. */
  async measure(
    cells: readonly Settings[],
    seeds: Seeds,
    { stage, outOf, onFirstRun }: MeasureOptions,
  ): Promise<Sample[]> {
    checkRuns(cells.length, seeds.count);
    const { directory, fresh, signal, onProgress } = this.#options;
    const cache = directory === undefined || this.#inline ? undefined : new RunCache(directory, this.#build);
    const samples = cells.map(() => new Sample(seeds.count));
    const total = cells.length * seeds.count;
    let done = 0;

    const work = cells.map((set, index): CellWork => {
      const plan = this.plan(set);
      const key = originOf(plan);
      const missing = new Set(Array.from({ length: seeds.count }, (_, place) => seeds.first + place));
      const record = ([seed, measures]: CachedRun): void => {
        if (!missing.delete(seed)) return;
        if (done++ === 0) onFirstRun?.(measures);
        samples[index]!.set(seed - seeds.first, measures);
      };
      if (fresh && !this.#refreshed.has(key)) cache?.forget(key);
      this.#refreshed.add(key);
      for (const run of cache?.read(key) ?? []) record(run);
      return {
        set,
        plan,
        seeds: [...missing],
        accept: (finished) => {
          cache?.add(key, finished);
          for (const run of finished) record(run);
          this.tally.played += finished.length;
          onProgress?.(stage, (outOf?.[0] ?? 0) + done, outOf?.[1] ?? total);
        },
      };
    });
    this.tally.reused += done;
    if (done < total) {
      this.#runner ??= this.#openRunner();
      await dispatch(backlogsOf(work), await this.#runner, signal);
    }
    return samples;
  }

  async #openRunner(): Promise<Runner> {
    const { queue, workers, onNote } = this.#options;
    if (queue !== undefined)
      return (await import('../queue/queue-runner.ts')).openQueueRunner(queue, this.#build, onNote);
    if (!this.#inline) return openThreadRunner(this.own.sources, this.#build, workers);
    const play = batchPlayer({ scenarios: [this.scenario], mechanisms: this.mechanisms });
    return {
      capacity: 1,
      run: (batch) => setImmediate().then(() => play(batch)),
      close: async () => {},
    };
  }
}
