import type { ImportedScale } from '../../engine/events.ts';
import { VacantError } from '../../log/vacant-error.ts';

const USUAL_SCALES: readonly ImportedScale[] = [
  { worst: 0, best: 1 },
  { worst: 1, best: 5 },
  { worst: 0, best: 5 },
  { worst: 1, best: 10 },
  { worst: 0, best: 10 },
  { worst: 0, best: 100 },
];

/** Reads `WORST:BEST`. The worst may be the larger, as with school grades. */
export function parseScale(text: string): ImportedScale {
  const [worst, best] = /^(-?\d+(?:\.\d+)?):\+?(-?\d+(?:\.\d+)?)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (worst !== undefined && best !== undefined && worst !== best) return { worst: worst + 0, best: best + 0 };
  throw new VacantError('bad_scale', `--scale takes WORST:BEST, as in 1:5, not ${JSON.stringify(text)}.`, 'usage');
}

/** Signed scores keep 0 as their middle. Others get the narrowest usual scale, so a table of 4s and 5s has no negatives. */
export function likelyScale(path: string, lowest: number, highest: number): ImportedScale {
  const reach = Math.max(-lowest, highest);
  const scale =
    lowest < 0
      ? { worst: -reach, best: reach }
      : USUAL_SCALES.find(({ worst, best }) => worst <= lowest && highest <= best);
  if (scale !== undefined && reach <= 100) return scale;
  const message = `The scores in ${path} run from ${lowest} to ${highest}, which is no usual scale. Give --scale WORST:BEST, or --score if that is the wrong column.`;
  throw new VacantError('bad_scale', message, 'usage');
}
