import { statSync } from 'node:fs';
import type { Checkpoint } from '../log/checkpoint.ts';
import type { Identity } from './home.ts';
import { keptCheckpoints } from './kept-checkpoints.ts';
import type { LogReport } from './verify-log.ts';
import { verifyWithRules } from './verify-with-rules.ts';

/**
 * Verifies a log, and holds it to the checkpoints that this home's vacants keep of its owner. A local vacant's own
 * logbook must reach them all. Any other file may be an earlier copy, so it only must not contradict one.
 */
export async function verifyInHome(
  home: string,
  { path, identity }: { path: string; identity?: Identity },
  checkpoint?: Checkpoint,
): Promise<LogReport> {
  // A pipe can be read only once.
  const kept = statSync(path, { throwIfNoEntry: false })?.isFile() ? keptCheckpoints(home, path) : {};
  const sternest = kept.contradicted ?? (identity && kept.furthest);
  let report = await verifyWithRules(path, { checkpoint: checkpoint ?? sternest });
  if (report.ok && checkpoint && sternest) report = await verifyWithRules(path, { checkpoint: sternest });
  if (identity === undefined || !report.ok || report.key === identity.id) return report;
  const message = `it is the log of ${report.key}, and ${identity.name} is ${identity.id}`;
  return { ...report, ok: false, problem: { code: 'wrong_sealer', message, line: 1, byte_offset: 0 } };
}
