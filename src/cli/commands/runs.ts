import { realFolder } from '../../gate/run/gate-options.ts';
import { listings } from '../../gate/run/listings.ts';
import type { RunListing } from '../../gate/run/report.ts';
import { homePath } from '../../store/home.ts';
import { defineCommand, flag, table } from '../command.ts';
import { headline } from '../views/gate-report.ts';

export default defineCommand({
  examples: ['vacant runs --workspace . | jq \'.runs[] | select(.verdict == "refused") | .reason\''],
  params: {
    workspace: flag.text('workspace', 'Only the runs on this project', { placeholder: 'DIR' }),
    limit: flag.integer('limit', 'How many of the newest to list', { default: 50, min: 1, placeholder: 'N' }),
  },
  run({ workspace, limit }, context) {
    const project = workspace === undefined ? undefined : realFolder(workspace, '--workspace');
    const runs: RunListing[] = [];
    for (const listing of listings(homePath(process.env), project, context.warn)) {
      if (runs.length === limit) {
        context.note(`These are the newest ${limit} runs. --limit shows more.`);
        break;
      }
      runs.push(listing);
    }
    const header = ['run', 'result', 'reason', 'level', 'agent', 'model', 'calls', 'files', 'project'];
    const rows = runs.map((run) => [
      ...[run.run_id, headline(run), run.reason, run.level, run.agent, run.model],
      ...[run.requests_seen, run.files_changed, run.workspace],
    ]);
    return {
      result: { runs },
      render: () => [runs.length > 0 ? table(header, rows) : 'No runs yet. Try "vacant demo gate".'],
    };
  },
});
