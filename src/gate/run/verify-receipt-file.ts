import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { CheckResult, GateOpened } from '../../engine/gate-events.ts';
import { checkRefusal } from '../../engine/rules/gate-verdict.ts';
import { isDidKey } from '../../log/did-key.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import { findIdentity, OPERATOR } from '../../store/home.ts';
import { fastestCrypto } from '../../store/native-crypto.ts';
import { readLimited } from '../../store/read-limited.ts';
import { verifyWithRules } from '../../store/verify-with-rules.ts';
import { runCheck } from '../check/run-check.ts';
import type { FenceKind } from '../fence/fence.ts';
import { openFence } from '../fence/open-fence.ts';
import { parsePublicKey } from '../receipt/public-key.ts';
import { MAX_RECEIPT_BYTES, type ReceiptProblem, verifyReceipt } from '../receipt/receipt.ts';
import type { Predicate } from '../receipt/statement.ts';
import { pathText } from '../tree/byte-path.ts';
import { scanTree } from '../tree/scan-tree.ts';
import { differingPaths, type Tree, treeHash } from '../tree/tree.ts';
import { readRepository, scopeOf } from '../workspace/repository.ts';
import { makeWorkingCopy } from '../workspace/working-copy.ts';
import { listed } from './explain-reason.ts';
import { DEFAULT_CHECK_TIMEOUT_MS, realFolder, realHome, realParent } from './gate-options.ts';
import { keptTree, newRunId } from './run-folder.ts';
import { claimScratch } from './scratch.ts';
import { holdSuite, placeSuite } from './suite.ts';

export interface ReceiptOptions {
  home: string;
  env: Environment;
  /** Trusted beside the operator's own: did:keys, or files that hold one or a PEM. */
  keys: readonly string[];
  /** Must hold the delivered tree. */
  workspace?: string;
  /** Runs the check again on `workspace`. */
  rerun?: { suite?: string; fence?: FenceKind; read: readonly string[]; signal?: AbortSignal };
}

export interface ReceiptReport extends Partial<Omit<Predicate, 'events'>> {
  ok: boolean;
  problem?: ReceiptProblem;
  signer?: string;
  /** `null` is not checked. */
  checked: { signature: boolean; log: boolean | null; workspace: boolean | null; rerun: boolean | null };
  rerun?: CheckResult;
}

function readText(path: string): string {
  return readLimited(path, MAX_RECEIPT_BYTES).toString();
}

function trustedKeys({ home, keys }: ReceiptOptions): string[] {
  const given = keys.map((key) => {
    const id = isDidKey(key) ? key : existsSync(key) ? parsePublicKey(readText(key)) : undefined;
    if (id !== undefined) return id;
    throw new VacantError(
      'bad_key',
      `--key ${key} is neither a did:key nor a file with an Ed25519 public key.`,
      'usage',
    );
  });
  const own = findIdentity(home, OPERATOR);
  return own === undefined ? given : [own.id, ...given];
}

export async function verifyReceiptFile(path: string, options: ReceiptOptions): Promise<ReceiptReport> {
  const opened = verifyReceipt(readText(path), trustedKeys(options), fastestCrypto());
  const checked: ReceiptReport['checked'] = { signature: opened.ok, log: null, workspace: null, rerun: null };
  if (!opened.ok) return { ok: false, problem: opened.problem, checked };
  const { predicate } = opened.statement;
  const { events, ...summary } = predicate;
  const report: ReceiptReport = { ok: true, signer: opened.signer, checked, ...summary };
  const fail = (code: string, message: string): ReceiptReport => ({ ...report, ok: false, problem: { code, message } });

  const logPath = join(dirname(path), 'log.jsonl');
  if (basename(dirname(resolve(path))) === predicate.run_id && existsSync(logPath)) {
    const { problem } = await verifyWithRules(logPath, { checkpoint: predicate.log });
    checked.log = problem === undefined;
    if (problem !== undefined) return fail('log_mismatch', `the log beside it fails: ${problem.message}`);
  }
  if (options.workspace === undefined) return report;

  const workspace = realFolder(options.workspace, '--workspace');
  const allowChange = (events[0] as GateOpened).allow_change;
  const home = existsSync(options.home) ? realHome(options.home) : options.home;
  const tree = await scanTree(
    workspace,
    scopeOf(workspace, await readRepository(workspace, options.env), { home, allowChange }),
  );
  checked.workspace = predicate.verdict === 'delivered' && treeHash(tree) === predicate.tree_after;
  if (predicate.verdict !== 'delivered')
    return fail('not_delivered', `its run delivered nothing (${predicate.reason})`);
  if (!checked.workspace) return fail('tree_mismatch', treeMismatch(workspace, tree, predicate, home));
  if (options.rerun === undefined) return report;

  report.rerun = await rerunCheck(workspace, predicate, options);
  const refusal = checkRefusal(report.rerun, predicate.check.result);
  checked.rerun = refusal === undefined;
  return refusal === undefined
    ? report
    : fail(refusal, `its check does not pass now (${refusal}, exit code ${report.rerun.exit_code})`);
}

function treeMismatch(workspace: string, tree: Tree, { tree_after, tree_before }: Predicate, home: string): string {
  const delivered = keptTree(home, tree_after!);
  const where = delivered ? `: it differs at ${listed(differingPaths(tree, delivered).map(pathText))}` : '';
  return `${workspace} is ${treeHash(tree) === tree_before ? 'the tree before the run, ' : ''}not the delivered tree${where}`;
}

async function rerunCheck(
  workspace: string,
  { check, events }: Predicate,
  options: ReceiptOptions,
): Promise<CheckResult> {
  const { env, rerun } = options;
  const { signal } = rerun!;
  const home = realHome(options.home);
  const read = rerun!.read.map(realParent);
  const suite = rerun!.suite === undefined ? undefined : realFolder(rerun!.suite, '--suite');
  const fence = await openFence({ kind: rerun!.fence, env, hidden: [home], read, project: workspace });
  const scratch = claimScratch(home, newRunId(), fence);
  const { pool } = scratch;
  try {
    const held =
      suite === undefined ? undefined : await holdSuite(placeSuite(suite, workspace, check.command!), scratch.work);
    if ((held?.sha256 ?? null) !== check.suite_sha256) {
      const message = held
        ? `${suite} is not the suite of that run.`
        : 'That run had a held-out suite. Name it with --suite DIR.';
      throw new VacantError('suite_mismatch', message, held ? 'failure' : 'usage');
    }
    const allowChange = (events[0] as GateOpened).allow_change;
    const copy = await makeWorkingCopy({
      workspace,
      scratch: scratch.work,
      home,
      env,
      fence,
      pool,
      allowChange,
      read,
      suite: held,
    });
    return (await runCheck(fence, copy, { command: check.command!, timeoutMs: DEFAULT_CHECK_TIMEOUT_MS, signal }))
      .result;
  } finally {
    await scratch.release();
  }
}
