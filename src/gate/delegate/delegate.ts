import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { findUpstreams } from '../../net/proxy/upstreams.ts';
import { type GateOptions, realFolder, realHome } from '../run/gate-options.ts';
import type { RunReport } from '../run/report.ts';
import { runGate } from '../run/run-gate.ts';
import { answerPath, checkDeliverable } from './answer-path.ts';
import { answeringCommand } from './answering-agent.ts';
import { chooseWorker, type WorkerChoice } from './choose-worker.ts';
import { type Files, withTaskFolder } from './task-folder.ts';

export interface DelegateOptions
  extends WorkerChoice,
    Omit<
      GateOptions,
      'workspace' | 'agent' | 'prompt' | 'upstreams' | 'model' | 'check' | 'enforcement' | 'sameAnswerCounts'
    > {
  /** The project that receives the answer. Without one, the check runs in a temporary folder that holds `files`. */
  workspace?: string;
  files?: Files;
  /** Where the check finds the answer. Default: `answer.txt`. */
  answerFile?: string;
  /** The model's server. Default: the usual variables in `env`. */
  upstream?: string;
}

export interface Delegated extends RunReport {
  /** `null` unless the verdict is `delivered`. */
  answer: string | null;
  /** `null` too without a workspace. */
  answer_file: string | null;
}

export const DEFAULT_ATTEMPTS = 3;
export const DEFAULT_ANSWER_FILE = 'answer.txt';
/** The task and a retry's feedback travel in one variable, which Linux limits to 128 KiB. */
const MAX_TASK_BYTES = 96 << 10;

export function checkTask(task: string, check: string): void {
  const refuse = (message: string): never => {
    throw new VacantError('bad_task', message, 'usage');
  };
  if (task.trim() === '') refuse('The task is empty.');
  if (check.trim() === '') refuse('The check is empty. It is a command that exits 0 on a right answer.');
  if ((task + check).includes('\0')) refuse('A task or a check cannot hold a NUL character.');
  if (Buffer.byteLength(task) > MAX_TASK_BYTES) refuse(`A task may take up to ${MAX_TASK_BYTES >> 10} KiB.`);
}

/** Has a vacant answer `task`, runs `check` on the answer in the fence, and retries. Only a pass returns an answer. */
export async function delegate(task: string, check: string, options: DelegateOptions): Promise<Delegated> {
  const { files, channel = 'mcp', attempts = DEFAULT_ATTEMPTS } = options;
  checkTask(task, check);
  if (files !== undefined && options.workspace !== undefined) {
    throw new VacantError('bad_usage', 'Give files or a workspace, not both.', 'usage');
  }
  const workspace = options.workspace === undefined ? undefined : realFolder(options.workspace, '--workspace');
  const home = realHome(options.home);
  const file = answerPath(options.answerFile ?? DEFAULT_ANSWER_FILE, workspace);
  const upstreams = findUpstreams(options.env, options.upstream);
  const worker = await chooseWorker(home, options, upstreams);
  // The check names this file, which would otherwise protect it.
  const allowChange = [...(options.allowChange ?? []), `/${file.replace(/[[\]*?\\]/g, '\\$&')}`];

  async function answerIn(workspace: string): Promise<Delegated> {
    await checkDeliverable(file, workspace, { env: options.env, home, allowChange });
    const report = await runGate({
      ...options,
      ...{ workspace, check, upstreams, attempts, channel, prompt: task, model: worker.model },
      agent: { command: answeringCommand(worker, file), name: worker.name },
      allowChange,
      sameAnswerCounts: true,
      enforcement: channel === 'mcp' ? 'voluntary' : 'gated',
    });
    if (report.verdict !== 'delivered') return { ...report, answer: null, answer_file: null };
    const path = join(report.workspace, file);
    return { ...report, answer: readFileSync(path, 'utf8'), answer_file: options.workspace ? path : null };
  }
  return workspace === undefined ? withTaskFolder(files ?? {}, answerIn) : answerIn(workspace);
}
