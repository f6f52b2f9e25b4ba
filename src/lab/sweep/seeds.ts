import { VacantError } from '../../log/vacant-error.ts';

/** Consecutive seeds. */
export interface Seeds {
  first: number;
  count: number;
}

const LAST_SEED = 1e15;

/** `100` is the seeds 1 to 100, and `500:599` a range with both ends. */
export function parseSeeds(given: string | number): Seeds {
  const match = /^(?:(\d+)\s*:\s*)?(\d+)$/.exec(String(given).trim());
  const [first, last] = [Number(match?.[1] ?? 1), Number(match?.[2])];
  if (match === null || last > LAST_SEED) {
    const message = `Seeds are a count such as 100 or a range such as 500:599, not ${JSON.stringify(given)}.`;
    throw new VacantError('bad_seeds', message, 'usage');
  }
  if (last < first) {
    throw new VacantError('empty_range', `There are no seeds from ${first} to ${last}. Give at least one.`, 'usage');
  }
  return { first, count: last - first + 1 };
}

/** Seeds that come after these, and so had no part in a choice made on them. */
export function seedsAfter({ first, count }: Seeds, size = count): Seeds {
  return { first: first + count, count: size };
}
