import { realFolder } from '../../gate/run/gate-options.ts';
import { listings } from '../../gate/run/listings.ts';
import { findRun } from '../../gate/run/run-folder.ts';
import { canUndo, undoRun } from '../../gate/run/undo.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { homePath } from '../../store/home.ts';
import { argument, type Context, defineCommand, flag } from '../command.ts';
import { workspaceFlag } from '../options/gate-flags.ts';
import { reportView } from '../views/gate-report.ts';

export default defineCommand({
  details: 'It changes nothing if you have since edited a file that the run changed.',
  examples: ['vacant undo', 'vacant undo 20270103-101500-042a7f --finish'],
  params: {
    id: argument.text('run', "Default: the project's latest delivery", { required: false }),
    workspace: workspaceFlag,
    finish: flag.toggle('finish', 'Completes a delivery that a crash cut short, instead of taking it back'),
  },
  async run({ id, workspace = '.', finish }, context) {
    const home = homePath(process.env);
    // A move is short, and better finished than stopped.
    context.stopSignal();
    const report = await undoRun(findRun(home, id ?? latestDelivery(home, workspace, context)), { finish });
    return {
      result: report,
      render: () => reportView(report),
      exitCode: finish && report.reason === 'conflict' ? 1 : 0,
    };
  },
});

function latestDelivery(home: string, workspace: string, { warn }: Context): string {
  const project = realFolder(workspace, '--workspace');
  for (const listing of listings(home, project, warn)) if (canUndo(listing)) return listing.run_id;
  throw new VacantError('cannot_undo', `No run has a change in ${project} to undo. "vacant runs" lists them.`);
}
