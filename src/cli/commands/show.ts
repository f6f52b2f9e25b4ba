import { readDetails } from '../../gate/run/details.ts';
import { findRun } from '../../gate/run/run-folder.ts';
import { readEvents } from '../../gate/run/run-log.ts';
import { homePath } from '../../store/home.ts';
import { argument, defineCommand } from '../command.ts';
import { detailsView } from '../views/gate-report.ts';

export default defineCommand({
  examples: ['vacant show', 'vacant show 20270103-101500-042a7f | jq -r .check_output'],
  params: { id: argument.text('run', "A run's id, or its start or end", { default: 'last' }) },
  run({ id }) {
    const run = findRun(homePath(process.env), id);
    const details = readDetails(run, readEvents(run));
    return { result: details, render: () => detailsView(details) };
  },
});
