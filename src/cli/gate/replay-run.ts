import { stripVTControlCharacters } from 'node:util';
import { counted, listed } from '../../gate/run/explain-reason.ts';
import { type ReplayReport, replayRun } from '../../gate/run/replay-run.ts';
import type { RunFolder } from '../../gate/run/run-folder.ts';
import { type Context, green, type Outcome, red, table, type View } from '../command.ts';

/** `vacant replay RUN`. */
export async function replayRunCommand(
  run: RunFolder,
  workspace: string | undefined,
  context: Context,
): Promise<Outcome> {
  const report = await replayRun(run, {
    workspace,
    env: process.env,
    signal: context.stopSignal(),
    onOutput: (line) => context.note(stripVTControlCharacters(line)),
  });
  return { result: report, render: () => replayView(report), exitCode: report.same_tree ? 0 : 1 };
}

function* replayView({
  same_tree,
  differing_paths,
  requests_seen,
  requests_recorded,
  divergences,
}: ReplayReport): View {
  const calls = `The agent made ${counted(requests_seen, 'model call')}, and the recording has ${requests_recorded}.`;
  yield same_tree
    ? [green('Same tree'), `. ${calls}`]
    : [red('Another tree'), `, at ${listed(differing_paths)}. ${calls}`];
  if (divergences.length === 0) return;
  yield '';
  yield table(
    ['call', 'divergence', 'detail'],
    divergences.map(({ call, kind, detail }) => [call, kind, detail]),
  );
}
