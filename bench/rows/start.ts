import { execFileSync } from 'node:child_process';
import { type Bench, elapsedMs, type Figure, median } from '../frame.ts';

const ROUNDS = 15;

export default async function* start({ vacant, folder }: Bench): AsyncIterable<Figure> {
  // Reading extra certificates would slow both, and flatter the ratio.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const time = (...args: string[]): Promise<number> => elapsedMs(() => execFileSync(process.execPath, args, { env }));
  const bare: number[] = [];
  const demo: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    bare.push(await time('-e', '0'));
    demo.push(await time(vacant, 'demo', 'adversarial', '--var', folder));
  }
  yield {
    work: '`vacant demo adversarial`, whole process',
    value: median(demo) / median(bare),
    unit: 'times `node -e 0`',
    target: { at_most: 7 },
    detail: `${median(demo).toFixed(0)} ms against ${median(bare).toFixed(0)} ms`,
  };
}
