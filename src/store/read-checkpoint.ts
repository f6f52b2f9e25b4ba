import type { Checkpoint } from '../log/checkpoint.ts';
import { VacantError } from '../log/vacant-error.ts';
import { MIB, readLimited } from './read-limited.ts';

/** From any JSON object with `origin`, `blocks` and `root`, such as a saved report of `vacant verify`. */
export function readCheckpoint(path: string): Checkpoint {
  let saved: Partial<Checkpoint> | null = null;
  try {
    saved = JSON.parse(new TextDecoder().decode(readLimited(path, MIB)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  const { origin, blocks = 0, root } = saved ?? {};
  if (typeof origin === 'string' && typeof root === 'string' && Number.isSafeInteger(blocks) && blocks > 0) {
    return { origin, blocks, root };
  }
  const advice = 'It must be UTF-8 JSON with origin, blocks and root: save the output of `vacant verify LOG --json`';
  throw new VacantError('bad_checkpoint', `${path} is not a checkpoint. ${advice}.`, 'usage');
}
