/** The long batches: `npm run faults -- [--seeds N [--from SEED]] [--kills N]`, or `--seed N` for one seed's steps. */
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { killRepeatedly } from './kills.ts';
import { simulate } from './simulation.ts';

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { seed: text, seeds: text, from: text, kills: text } });
const {
  seed,
  from = 1,
  seeds = 0,
  kills = 0,
} = Object.keys(values).length > 0 ? values : { seeds: 10_000, kills: 200 };

try {
  if (seed !== undefined) console.log((await simulate(Number(seed))).join('\n'));
  if (Number(seeds) > 0) {
    const tally = {};
    for (let done = 0; done < Number(seeds); done++) await simulate(Number(from) + done, tally);
    console.log(JSON.stringify({ seeds: Number(seeds), ...tally }, null, 2));
  }
  if (Number(kills) > 0) {
    const victim = fileURLToPath(new URL('victim.js', import.meta.url));
    console.log(JSON.stringify(await killRepeatedly(victim, Number(kills)), null, 2));
  }
} catch (error) {
  if (seed !== undefined) console.log(error.trace.join('\n'), '\n', error.cause);
  console.error(error.message);
  process.exitCode = 1;
}
