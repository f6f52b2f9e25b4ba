import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { VacantId } from '../engine/events.ts';
import { leadsTo } from '../engine/format/log-proof.ts';
import { type SignedCheckpoint, verifyCheckpoint } from '../log/checkpoint.ts';
import { VacantError } from '../log/vacant-error.ts';
import { realDisk } from './disk.ts';
import { fileError } from './file-error.ts';
import { linesHolding } from './find-line.ts';
import type { Growth } from './growth-prover.ts';
import { HOME_FORMAT, type Identity, listIdentities } from './home.ts';
import { LogCursor } from './log-cursor.ts';
import { fastestCrypto } from './native-crypto.ts';
import { parseStored, refuseNewer } from './stored-json.ts';

// A caller keeps every checkpoint that a callee hands it. Calls in flight together are each held to the same earlier
// checkpoint and not to one another, so the latest alone would not vouch for them all.

function pathOf({ folder }: Identity, peer: VacantId, ending = 'jsonl'): string {
  return join(folder, 'checkpoints', `${peer.split(':')[2]}.${ending}`);
}

export function keepCheckpoint(keeper: Identity, peer: VacantId, checkpoint: SignedCheckpoint): void {
  const path = pathOf(keeper, peer);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    appendFileSync(path, `${JSON.stringify({ format: HOME_FORMAT, ...checkpoint })}\n`, { mode: 0o600 });
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

export function lastCheckpoint(keeper: Identity, peer: VacantId): SignedCheckpoint | undefined {
  const path = pathOf(keeper, peer);
  if (!existsSync(path)) return undefined;
  const file = realDisk.open(path, 'read');
  try {
    for (const line of linesHolding(file, '"root":', file.size()))
      for (const checkpoint of parsed(path, line)) return checkpoint;
    return undefined;
  } finally {
    file.close();
  }
}

/** Anyone on the way can spoil a proof, so only what the callee's signatures bear out counts as `rewritten`. */
export function judgeGrowth(
  earlier: SignedCheckpoint,
  later: SignedCheckpoint,
  growth: Growth | undefined,
): 'grown' | 'rewritten' | 'unproven' {
  if (earlier.origin !== later.origin || later.blocks < earlier.blocks) return 'rewritten';
  if (later.blocks === earlier.blocks) return later.root === earlier.root ? 'grown' : 'rewritten';
  if (!growth || !leadsTo({ ...earlier, root: growth.root }, later, growth.hashes, fastestCrypto())) return 'unproven';
  return growth.root === earlier.root ? 'grown' : 'rewritten';
}

/** Stores the first proof that a peer's log was rewritten. */
export function keepProofOfRewriting(
  keeper: Identity,
  peer: VacantId,
  proof: { earlier: object; later: object; growth?: Growth },
): void {
  if (proofOfRewriting(keeper, peer) !== undefined) return;
  const path = pathOf(keeper, peer, 'rewritten.json');
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, `${JSON.stringify({ format: HOME_FORMAT, ...proof }, null, 2)}\n`, { mode: 0o600 });
}

/** Its path, if there is one. */
export function proofOfRewriting(keeper: Identity, peer: VacantId): string | undefined {
  const path = pathOf(keeper, peer, 'rewritten.json');
  return existsSync(path) ? path : undefined;
}

/** Of all that this home's vacants keep of a log's owner: the first that the log contradicts, or else the furthest. */
export function keptCheckpoints(
  home: string,
  logPath: string,
): { contradicted?: SignedCheckpoint; furthest?: SignedCheckpoint } {
  const file = realDisk.open(logPath, 'read');
  let kept: SignedCheckpoint[] | undefined;
  let key = '';
  const isSigned = (checkpoint: SignedCheckpoint): boolean => verifyCheckpoint(fastestCrypto(), key, checkpoint);
  try {
    const cursor = new LogCursor(logPath, file, fastestCrypto());
    let next = 0;
    for (const { checkpoint } of cursor.advance()) {
      key = cursor.opened!.key;
      kept ??= checkpointsOf(home, key);
      for (; kept[next]?.blocks === checkpoint.blocks; next++) {
        if (kept[next]!.root !== checkpoint.root && isSigned(kept[next]!)) return { contradicted: kept[next] };
      }
      if (next === kept.length) break;
    }
  } catch (error) {
    // The verification itself says where the log is damaged, but not that the kept checkpoints are unreadable.
    if (!(error instanceof VacantError) || (key !== '' && kept === undefined)) throw error;
  } finally {
    file.close();
  }
  return { furthest: kept?.findLast(isSigned) };
}

function checkpointsOf(home: string, peer: VacantId): SignedCheckpoint[] {
  return listIdentities(home)
    .map((keeper) => pathOf(keeper, peer))
    .filter((path) => existsSync(path))
    .flatMap((path) =>
      readFileSync(path, 'utf8')
        .split('\n')
        .flatMap((line) => parsed(path, line)),
    )
    .sort((a, b) => a.blocks - b.blocks);
}

/** Nothing for a line that a crash cut short. */
function parsed(path: string, line: string): SignedCheckpoint[] {
  const { format, origin, blocks, root, sig } = parseStored(line);
  refuseNewer(path, format, HOME_FORMAT);
  const isWhole = typeof origin === 'string' && typeof root === 'string' && typeof sig === 'string';
  return isWhole && typeof blocks === 'number' && blocks >= 1 ? [{ origin, blocks, root, sig }] : [];
}
