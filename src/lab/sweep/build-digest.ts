import { readFileSync } from 'node:fs';
import { digestOf } from '../../engine/digest.ts';
import { workerUrl } from '../../store/worker-url.ts';

/**
 * Names the code that plays a run: the worker's script, and the library that users' files import. Both import the rest
 * by names that hash its content, so any change to a rule, a mechanism or a scenario changes this too.
 */
export function buildDigest(): string {
  const scripts = [workerUrl('sweep'), new URL('index.js', workerUrl('sweep'))];
  return digestOf(scripts.map((url) => readFileSync(url, 'utf8')).join('\n')).slice(0, 12);
}
