import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../src/engine/simulator/random.ts';
import { temporaryFolder } from '../support/index.ts';

export type Row = [rater: string, rated: string, score: number, seconds: number];

export function tableFile(content: string | Uint8Array | Row[]): string {
  const path = join(temporaryFolder(), 'ratings.csv');
  writeFileSync(path, Array.isArray(content) ? content.map((row) => `${row}\n`).join('') : content);
  return path;
}

/** Six ratings a day among 30 users, of whom every fifth is mostly rated badly. */
export function drawnRatings(count = 600): Row[] {
  const random = new Random('ratings');
  return Array.from({ length: count }, (_, row) => {
    const rater = random.below(30);
    const rated = (rater + 1 + random.below(29)) % 30;
    const sign = random.chance(rated % 5 === 0 ? 0.7 : 0.05) ? -1 : 1;
    return [`u${rater}`, `u${rated}`, sign * (1 + random.below(10)), 1_700_006_400 + row * 14_400];
  });
}
