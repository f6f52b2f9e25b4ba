import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { temporaryFolder } from '../support/index.ts';

/** Its runs stall from the eighth on while a file named `hold` exists, so that a test can strike midway. */
const STALLING = `
  import { existsSync, writeFileSync } from 'node:fs';
  let runs = 0;
  export default {
    name: 'stalling',
    cast: (_, streams) => ({ founders: [], anchors: [], duration_ms: 1, truth: streams('a').next() }),
    *play() {
      const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
      if (existsSync('hold')) pause(30);
      if (++runs >= 8 && existsSync('hold')) writeFileSync('stalled', '');
      while (runs >= 8 && existsSync('hold')) pause(10);
    },
    meter: (_, draw) => ({ read: () => ({ draw }) }),
  };`;

/** A folder with the scenario as `stalling.js`. Only a process that runs in it stalls. */
export function stallingFolder() {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'stalling.js'), STALLING);
  writeFileSync(join(cwd, 'hold'), '');
  return {
    cwd,
    path: join(cwd, 'stalling.js'),
    stalled: () => vi.waitUntil(() => existsSync(join(cwd, 'stalled')), 60_000),
    release: () => rmSync(join(cwd, 'hold')),
  };
}
