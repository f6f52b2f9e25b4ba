import { gateDemo } from '../../gate/demo/gate-demo.ts';
import type { RunReport } from '../../gate/run/report.ts';
import { homePath } from '../../store/home.ts';
import { bold, type Context, dim, type Outcome } from '../command.ts';
import { EXIT_CODES } from '../views/gate-outcome.ts';
import { reportView } from '../views/gate-report.ts';

/** `vacant demo gate`. */
export async function demoGate(directory: string, context: Context): Promise<Outcome> {
  const runs: RunReport[] = [];
  const demo = gateDemo({
    directory,
    home: homePath(process.env),
    env: process.env,
    signal: context.stopSignal(),
    onStart: (model, task) => context.note([bold(`The agent on ${model}:`), ` ${task}`]),
    onOutput: (line) => context.note(dim(`  ${line}`)),
  });
  for await (const report of demo) {
    runs.push(report);
    if (!context.json) await context.print({ result: report, render: () => ['', ...reportView(report), ''] });
  }
  const { verdict, receipt, workspace, run_id } = runs.at(-1)!;
  const next = [
    `vacant show ${run_id}`,
    `vacant verify ${receipt} --workspace ${workspace}`,
    'vacant reputation demo-agent',
  ];
  return {
    result: { name: 'gate', workspace, runs },
    render: () => (verdict === 'delivered' ? [bold('Next'), ...next.map((command) => `  ${command}`)] : []),
    exitCode: EXIT_CODES[verdict!],
  };
}
