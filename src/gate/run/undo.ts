import type { GateEvent } from '../../engine/gate-events.ts';
import { judge, reasonOf } from '../../engine/rules/gate-verdict.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { ensureOperator } from '../../store/create-identity.ts';
import { loadSigner } from '../../store/home.ts';
import { moveTo, type Side, takeBack } from '../change/apply.ts';
import { conclude, lastChange } from './conclude.ts';
import { listed } from './explain-reason.ts';
import { realFolder } from './gate-options.ts';
import { whileMoving } from './project-lock.ts';
import { type RunListing, type RunReport, readListing, readReport } from './report.ts';
import { attemptFile, type RunFolder } from './run-folder.ts';
import { RunLog } from './run-log.ts';

export function canUndo({ state, applied }: RunListing): boolean {
  return state === 'half_applied' || (state === 'finished' && applied);
}

function refuse({ run_id, state, applied, channel }: RunListing, wish: string): never {
  const why = { running: 'it is still running', undone: 'it was already undone' }[state as string];
  const unapplied =
    channel === 'install' ? 'it was only observed, and no copy was kept' : 'it changed nothing in the project';
  const ended = applied ? 'it was delivered' : unapplied;
  throw new VacantError(`cannot_${wish}`, `There is nothing to ${wish} for run ${run_id}: ${why ?? ended}.`);
}

/** Takes a run's change out of its project, or with `finish` completes a delivery that a crash cut short. */
export async function undoRun(run: RunFolder, { finish }: { finish: boolean }): Promise<RunReport> {
  const operator = loadSigner(await ensureOperator(run.home));
  const log = new RunLog(run, operator);
  try {
    const listing = readListing(run, log.events);
    realFolder(listing.workspace, "The run's project");
    if (!(finish ? canFinish(listing, log) : canUndo(listing))) refuse(listing, finish ? 'finish' : 'undo');
    // Once a run is decided, a marker may as well be that of an undo. Finishing must then put the change back.
    if (finish && listing.verdict === 'delivered') await moveOrRefuse('after', run, log);
    await (finish ? conclude(run, log, operator) : moveOrRefuse('before', run, log));
    return readReport(run, log.events);
  } finally {
    await log.close();
  }
}

function canFinish({ state }: RunListing, { events }: RunLog): boolean {
  const cutShort = state === 'half_applied' || state === 'killed';
  return cutShort && events.at(-1)!.type !== 'gate.undone' && reasonOf(events) === 'check_passed';
}

async function moveOrRefuse(side: Side, run: RunFolder, log: RunLog): Promise<void> {
  const { workspace } = run.record();
  const change = lastChange(run, log.events)!;
  const has = (type: GateEvent['type']): boolean => log.events.some((event) => event.type === type);
  const conflicts = await whileMoving(run, workspace, async (resumes) => {
    const found =
      side === 'before' && resumes ? await takeBack(workspace, change) : await moveTo(side, workspace, change);
    if (side === 'after' || found?.length) return found;
    if (!has('gate.decided')) await log.add({ type: 'gate.decided', ...judge(log.events) });
    if (!has('gate.undone')) await log.add({ type: 'gate.undone' });
    return found;
  });
  if (!conflicts?.length) return;
  const patch = attemptFile(change.folder, 'change.patch');
  const message = `Nothing was changed, since these were edited after the run: ${listed(conflicts)}. Its patch is ${patch}.`;
  throw new VacantError('conflict', message);
}
