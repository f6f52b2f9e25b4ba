import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Bench, Figure } from '../frame.ts';
import { growth, sizeFolder, type Usage, usageOf } from '../growth.ts';
import { withHistory } from '../logbooks.ts';

const LOGBOOK_COMMANDS = [
  ['status', 'alice'],
  ['heartbeat', 'alice'],
  ['reputation'],
  ['search', 'echo'],
  ['lineage'],
  ['verify', 'alice'],
];
const RUN = ['run', '--workspace', 'project', '--check', 'test -s notes', '--', 'sh', '-c', 'echo done >> notes'];
const RUN_COMMANDS = [RUN, ['runs', '--limit', '1000'], ['show'], ['verify', 'last']];

export default async function* scaleHome(bench: Bench): AsyncIterable<Figure> {
  const [usual, tenfold] = [sizeFolder(bench, 'usual'), sizeFolder(bench, 'tenfold')];
  await withHistory(join(usual, 'home'), 'alice', 100_000);
  await withHistory(join(tenfold, 'home'), 'alice', 1_000_000);
  for (const args of LOGBOOK_COMMANDS) {
    yield growth(`${args[0]}, 0.1 to 1 million entries`, usageOf(bench, usual, args), usageOf(bench, tenfold, args));
  }

  const gated = sizeFolder(bench, 'gated');
  mkdirSync(join(gated, 'project'));
  const [few, many] = [100, 900].map((more): Usage[] => {
    for (let run = 1; run < more; run++) usageOf(bench, gated, RUN);
    return RUN_COMMANDS.map((args) => usageOf(bench, gated, args));
  });
  for (const [place, [command]] of RUN_COMMANDS.entries()) {
    yield growth(`${command}, 100 to 1,000 recorded runs`, few![place]!, many![place]!);
  }
}
