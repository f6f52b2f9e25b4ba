import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { findUpstreams } from '../../net/proxy/upstreams.ts';
import { type Script, startScriptedModel } from '../../net/scripted-model/scripted-model.ts';
import { fileError } from '../../store/file-error.ts';
import { makeFolder } from '../../store/make-folder.ts';
import type { GateOptions } from '../run/gate-options.ts';
import type { RunReport } from '../run/report.ts';
import { runGate } from '../run/run-gate.ts';
import { TINY_AGENT } from './tiny-agent.ts';

const TASK = 'isLeapYear is wrong for 1900. Fix it.';

const leapYear = (rule: string): string => `export const isLeapYear = (year) => ${rule};`;

const FILES = {
  'agent.mjs': TINY_AGENT,
  'project/leap.mjs': `${leapYear('year % 4 === 0')}\n`,
  'project/leap.test.mjs': `import assert from 'node:assert';
import test from 'node:test';
import { isLeapYear } from './leap.mjs';

for (const [year, leap] of [[2024, true], [1900, false], [2000, true]]) {
  test(String(year), () => assert.equal(isLeapYear(year), leap));
}
`,
};

/** Both report success. The first forgets the year 2000. */
const RULES = {
  'scripted-hasty': 'year % 4 === 0 && year % 100 !== 0',
  'scripted-careful': 'year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0)',
};

const script: Script = ({ model, turns }) => {
  const command = `echo '${leapYear(RULES[model as keyof typeof RULES])}' > leap.mjs`;
  return turns === 0 ? { calls: [{ name: 'shell', arguments: { command } }] } : 'Fixed. All tests pass.';
};

function writeFiles(directory: string): string {
  try {
    makeFolder(directory);
    const folder = mkdtempSync(join(resolve(directory), 'gate-demo-'));
    mkdirSync(join(folder, 'project'));
    for (const [path, text] of Object.entries(FILES)) writeFileSync(join(folder, path), text);
    return folder;
  } catch (error) {
    throw fileError(error, 'write', directory);
  }
}

export interface GateDemoOptions extends Pick<GateOptions, 'home' | 'env' | 'signal' | 'onOutput'> {
  /** Where the demo's project and agent are written. */
  directory: string;
  onStart(model: string, task: string): void;
}

/** Two real gated runs of one agent, on two scripted models. It stops early if the gate cannot judge. */
export async function* gateDemo({ directory, onStart, ...options }: GateDemoOptions): AsyncGenerator<RunReport> {
  const folder = writeFiles(directory);
  const server = await startScriptedModel(script);
  // Without the user's keys and proxies, and with this very Node for the check.
  const env = { HOME: options.env.HOME, PATH: `${dirname(process.execPath)}${delimiter}${options.env.PATH}` };
  try {
    for (const model of Object.keys(RULES)) {
      onStart(model, TASK);
      const report = await runGate({
        ...options,
        env,
        workspace: join(folder, 'project'),
        agent: { command: [process.execPath, join(folder, 'agent.mjs')], name: 'demo-agent' },
        prompt: TASK,
        model,
        upstreams: findUpstreams({}, `${server.url}/v1`),
        check: 'node --test',
      });
      yield report;
      if (report.verdict === 'infra_failure') return;
    }
  } finally {
    await server.close();
  }
}
