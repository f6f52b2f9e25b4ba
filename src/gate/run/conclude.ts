import { existsSync } from 'node:fs';
import type { GateEvent, GateOpened } from '../../engine/gate-events.ts';
import { attemptsIn, judge, reasonOf } from '../../engine/rules/gate-verdict.ts';
import type { Signer } from '../../log/crypto.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { realDisk } from '../../store/disk.ts';
import { findIdentity, loadBundle } from '../../store/home.ts';
import { recordVerdict } from '../../store/record-verdict.ts';
import { moveTo, takeBack } from '../change/apply.ts';
import { loadChange, type StoredChange } from '../change/change.ts';
import { fewNames } from '../hooks/traffic.ts';
import { publicKeyPem } from '../receipt/public-key.ts';
import { signReceipt } from '../receipt/receipt.ts';
import { statementFor, summarise } from '../receipt/statement.ts';
import { whileMoving } from './project-lock.ts';
import { type RunFolder, writePrivate } from './run-folder.ts';
import { lastCheckpoint, type RunLog } from './run-log.ts';

export function lastChange(run: RunFolder, events: readonly GateEvent[]): StoredChange | undefined {
  return loadChange(run.attempt(attemptsIn(events).length));
}

/** Applies a change that passed, and signs the verdict, the receipt and the review. It can follow a crash. */
export async function conclude(
  run: RunFolder,
  log: RunLog,
  operator: Signer,
  onNote?: (message: string) => void,
  { applyUnchecked = false } = {},
): Promise<void> {
  const concludedBefore = existsSync(run.file('receipt.json'));
  await applyAndDecide(run, log, operator, applyUnchecked);
  if (concludedBefore) return;
  await review(run, log.events).catch((error) => {
    if (!(error instanceof VacantError)) throw error;
    onNote?.(`The verdict stands, but was not added to the agent's reputation. ${error.message}`);
  });
}

async function applyAndDecide(run: RunFolder, log: RunLog, operator: Signer, applyUnchecked: boolean): Promise<void> {
  const { workspace } = run.record();
  const has = (type: GateEvent['type']): boolean => log.events.some((event) => event.type === type);
  async function decide(): Promise<void> {
    if (!has('gate.decided')) await log.add({ type: 'gate.decided', ...judge(log.events) });
    issueReceipt(run, log.events, operator);
  }
  const reason = reasonOf(log.events);
  if (reason !== 'check_passed' && !(reason === 'not_checked' && applyUnchecked)) return decide();
  await whileMoving(run, workspace, async (resumes) => {
    if (!has('gate.applied')) {
      const change = lastChange(run, log.events)!;
      const conflicts = await moveTo('after', workspace, change).catch((error) => {
        if (!(error instanceof VacantError) || error.code === 'half_applied' || resumes) throw error;
        writePrivate(run.file('fault.txt'), error.message);
      });
      if (resumes && conflicts?.length) await takeBack(workspace, change);
      await log.add(
        conflicts
          ? { type: 'gate.applied', conflicts: fewNames(conflicts) }
          : { type: 'gate.failed', fault: 'gate_error' },
      );
    }
    await decide();
  });
}

function issueReceipt(run: RunFolder, events: GateEvent[], operator: Signer): void {
  const statement = statementFor(events, lastCheckpoint(run));
  if (statement === undefined || existsSync(run.file('receipt.json'))) return;
  writePrivate(run.file('signer.pem'), publicKeyPem(operator.publicKey));
  realDisk.create(run.file('receipt.json'), Buffer.from(signReceipt(statement, operator)));
}

/** Counts a verdict towards the agent's reputation on that model. */
async function review(run: RunFolder, events: readonly GateEvent[]): Promise<void> {
  const { verdict, level, agent, model, mediated, tree_after } = summarise(events);
  // A script that calls no model can be delivered but never refused, so its record would be spotless by construction.
  if ((verdict !== 'delivered' && verdict !== 'refused') || level === 'C' || mediated === false) return;
  await recordVerdict(run.home, {
    agent: servesAnotherPurpose(run.home, agent) ? gatedName(agent) : agent,
    model: model ?? run.record().model ?? null,
    task_sha256: (events[0] as GateOpened).task_sha256,
    result_sha256: tree_after!,
    scores: { factual: verdict === 'delivered' ? 1 : 0 },
  });
}

export function gatedName(agent: string): string {
  return `${agent.slice(0, 40)}-gated`;
}

/** A program may happen to share its name with the operator, or with a vacant from `vacant init`. */
function servesAnotherPurpose(home: string, name: string): boolean {
  const identity = findIdentity(home, name);
  return identity !== undefined && loadBundle(identity).substrate !== 'model';
}
