import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Bench, Figure } from '../frame.ts';
import { growth, sizeFolder, usageOf } from '../growth.ts';

type Args = (log: string, label: string) => string[];

const READERS: Record<string, Args> = {
  verify: (log) => ['verify', log],
  replay: (log) => ['replay', log],
  explain: (log, label) => ['explain', log, label],
  metrics: (log) => ['metrics', log],
  'first sql': () => ['sql', 'select count(*) from reviews'],
  'later sql': () => ['sql', 'select count(*) from reviews'],
};

export default async function* scaleRuns(bench: Bench): AsyncIterable<Figure> {
  yield* pair(bench, '1 to 10 million events', [['calls=290000'], ['calls=3100000']], Object.keys(READERS));
  const vacants = (count: number): string[] => [`vacants=${count}`, `calls=${count * 10}`];
  yield* pair(bench, '10,000 to 100,000 vacants', [vacants(10_000), vacants(100_000)], ['replay']);
}

function* pair(bench: Bench, span: string, sizes: string[][], readers: string[]): Iterable<Figure> {
  const [usual, tenfold] = sizes.map((settings) => {
    const cwd = sizeFolder(bench, settings.join());
    const demo = usageOf(bench, cwd, ['demo', 'market', ...settings.flatMap((setting) => ['--set', setting])]);
    const { log, vacants } = JSON.parse(readFileSync(join(cwd, 'stdout'), 'utf8'));
    const label = Object.keys(vacants).find((name) => name.startsWith('provider'))!;
    return { cwd, demo, read: (reader: string) => usageOf(bench, cwd, READERS[reader]!(log.path, label)) };
  });
  yield growth(`demo, ${span}`, usual!.demo, tenfold!.demo);
  for (const reader of readers) yield growth(`${reader}, ${span}`, usual!.read(reader), tenfold!.read(reader));
  rmSync(tenfold!.cwd, { recursive: true });
}
