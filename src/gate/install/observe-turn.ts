/** Turns what an installed hook heard between a prompt and its answer into a run with a B' receipt. */
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { parseShallow } from '../../net/proxy/parse-shallow.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import type { HookEvent } from '../../net/proxy/records.ts';
import { ensureOperator } from '../../store/create-identity.ts';
import { loadSigner } from '../../store/home.ts';
import { homeOf } from '../fence/paths.ts';
import { trafficOf } from '../hooks/traffic.ts';
import { conclude } from '../run/conclude.ts';
import { realFolder } from '../run/gate-options.ts';
import {
  attemptFile,
  keepTree,
  newRunId,
  RunFolder,
  readVersioned,
  versioned,
  writePrivate,
} from '../run/run-folder.ts';
import { RunLog } from '../run/run-log.ts';
import { isWithin, pathText } from '../tree/byte-path.ts';
import { scanTree } from '../tree/scan-tree.ts';
import { differingPaths, manifestOf, parseManifest, type Tree } from '../tree/tree.ts';
import { readRepository, scopeOf } from '../workspace/repository.ts';
import { installFolder } from './hook-script.ts';

export interface Heard {
  home: string;
  env: Environment;
  agent: string;
  event: { session_id?: string; cwd?: string; prompt?: string };
}

interface Turn {
  workspace: string;
  prompt?: string;
  manifest: string;
}

/** What a killed session leaves is dropped after this long. */
const KEPT_MS = 7 * 24 * 3_600_000;

function turnPath({ home, agent, event }: Heard): string {
  return join(installFolder(home, agent), 'events', `${hash('sha256', String(event.session_id))}.turn`);
}

async function scan(workspace: string, { home, env }: Heard): Promise<Tree> {
  return scanTree(workspace, scopeOf(workspace, await readRepository(workspace, env), { home, allowChange: [] }));
}

/** A turn that was interrupted never ended, so the next one carries on from its start. */
export async function startTurn(heard: Heard): Promise<void> {
  const { home, agent, env, event } = heard;
  if (existsSync(turnPath(heard))) return;
  const workspace = realFolder(String(event.cwd), 'cwd');
  if (workspace === '/' || isWithin(homeOf(env), workspace)) {
    throw new VacantError('bad_workspace', `${workspace} holds your home folder, so work there is not recorded.`);
  }
  const manifest = manifestOf(await scan(workspace, heard)).toString('latin1');
  mkdirSync(join(installFolder(home, agent), 'events'), { recursive: true, mode: 0o700 });
  writePrivate(turnPath(heard), versioned({ workspace, prompt: event.prompt, manifest }));
}

function takeToolEvents({ home, agent, event }: Heard): HookEvent[] {
  const folder = join(installFolder(home, agent), 'events');
  const taken = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const path = join(folder, name);
    const at = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (at === undefined) return [];
    const body = name.endsWith('.json') ? parseShallow(readFileSync(path, 'utf8')) : undefined;
    const isOurs = body !== undefined && Object(body).session_id === event.session_id;
    if (isOurs || Date.now() - at > KEPT_MS) rmSync(path, { force: true });
    return isOurs ? { at, body } : [];
  });
  return taken
    .sort((a, b) => a.at - b.at)
    .map(({ at, body }, order) => ({ kind: 'hook', order, at: Math.round(at), name: '', body }));
}

/** A turn that used no tool leaves nothing. */
export async function endTurn(heard: Heard): Promise<void> {
  const { home, agent } = heard;
  const turn = existsSync(turnPath(heard)) ? readVersioned<Turn>(turnPath(heard)) : undefined;
  const records = takeToolEvents(heard);
  rmSync(turnPath(heard), { force: true });
  if (turn === undefined || records.length === 0) return;
  const { workspace, prompt } = turn;
  const [before, after] = [parseManifest(Buffer.from(turn.manifest, 'latin1')), await scan(workspace, heard)];
  const changed = differingPaths(before, after);
  const digests = (path: string): string => [before, after].map((tree) => tree.get(path)?.digest ?? '-').join(' ');
  const listing = changed.map((path) => `${digests(path)} ${JSON.stringify(pathText(path))}\n`).join('');
  const recorded = versioned({ records, explained_by: [] });

  const run = new RunFolder(home, newRunId());
  const operator = loadSigner(await ensureOperator(home));
  run.create({ workspace, agent: { command: [agent] }, prompt, read: [], timeout_ms: null, fenced: false });
  mkdirSync(run.attempt(1), { mode: 0o700 });
  writePrivate(attemptFile(run.attempt(1), 'records.json'), recorded);
  writePrivate(attemptFile(run.attempt(1), 'change.patch'), listing);
  const log = await RunLog.create(run, operator, {
    ...{ type: 'gate.opened', run_id: run.id, channel: 'install', enforcement: 'observed', agent },
    task_sha256: hash('sha256', JSON.stringify([[agent], prompt ?? null])),
    ...{ check: null, suite_sha256: null, require_level: null },
    ...{ protect: [], allow_change: [], upstreams: [], allowed_hosts: [], read_paths: [] },
  } as Parameters<typeof RunLog.create>[2]);
  try {
    const tree_after = keepTree(home, after);
    await log.add({
      type: 'gate.attempted',
      fence: { proxy_reachable: null, decoy_unreachable: null, key_unreadable: null },
      traffic: {
        ...trafficOf(records, [], () => ({ event: 'tool' })),
        ...{ requests_seen: null, requests_answered: null, requests_unexplained: null, hook_probe: true },
        records_sha256: hash('sha256', recorded),
      },
      ...{ tree_before: keepTree(home, before), tree_after, tree_rehashed: tree_after },
      ...{ patch_sha256: hash('sha256', listing), files_changed: changed.length, protected_changed: [] },
      ...{ agent_exit_code: null, budget_exhausted: null, baseline: null, check: null },
    });
    await conclude(run, log, operator);
  } finally {
    await log.close();
  }
}
