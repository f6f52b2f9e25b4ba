/** What every row gets: yardsticks from this same run, and somewhere to write. */
export interface Bench {
  /** The time of one libsodium Ed25519 verification. */
  v_ms: number;
  /** An empty folder, removed afterwards. */
  folder: string;
  /** The built command: run it as `node <vacant> …`. */
  vacant: string;
}

/** One line of the table. */
export interface Figure {
  work: string;
  value: number;
  /** Such as `events per V` or `times node -e 0`. */
  unit: string;
  target?: { at_least: number } | { at_most: number };
  /** Raw figures, for the reader. */
  detail?: string;
}

/** The default export of a file in `rows/`. Each runs in a process of its own, so that none warms or litters another's heap. */
export type Rows = (bench: Bench) => AsyncIterable<Figure>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export async function elapsedMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The CPU time of all this process's threads. */
export async function cpuMs(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The median of several measurements, made one after another. */
export async function medianOf(times: number, measure: () => number | Promise<number>): Promise<number> {
  const values: number[] = [];
  for (let time = 0; time < times; time++) values.push(await measure());
  return median(values);
}
