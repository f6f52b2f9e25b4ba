import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../src/engine/simulator/random.ts';
import { type Bench, elapsedMs, type Figure } from '../frame.ts';

const RATINGS = 1_000_000;
const USERS = 100_000;
const FIVE_YEARS_S = 157_680_000;

export default async function* data({ v_ms, folder, vacant }: Bench): AsyncIterable<Figure> {
  writeFileSync(join(folder, 'ratings.csv'), drawnRatings());

  async function row(work: string, ...args: string[]): Promise<Figure> {
    const options = { cwd: folder, env: { ...process.env, VACANT_HOME: join(folder, 'home') } };
    const ms = await elapsedMs(() => execFileSync(process.execPath, [vacant, ...args], options));
    return { work, value: (RATINGS * v_ms) / ms, unit: 'ratings per V', detail: `${ms.toFixed(0)} ms, whole process` };
  }

  const query = 'select target, avg(score) from reviews group by target order by 2 limit 10';
  yield await row('import a million ratings', 'import', 'ratings.csv');
  yield await row('evaluate the default mechanism on them', 'evaluate', 'ratings.csv', '--mechanism', 'anchored');
  yield await row('a first query, which verifies their log', 'sql', query);
  yield await row('a later query', 'sql', query);
}

/** A few users are busy and most are not, and every tenth is mostly rated badly. */
function drawnRatings(): string {
  const random = new Random('ratings');
  const user = (): number => Math.floor(USERS * random.next() ** 2);
  return Array.from({ length: RATINGS }, (_, row) => {
    const rated = user();
    const rater = (rated + 1 + user()) % (USERS + 1);
    const sign = random.chance(rated % 10 === 0 ? 0.7 : 0.05) ? -1 : 1;
    return `u${rater},u${rated},${sign * (1 + random.below(10))},${1.4e9 + Math.floor((row * FIVE_YEARS_S) / RATINGS)}\n`;
  }).join('');
}
