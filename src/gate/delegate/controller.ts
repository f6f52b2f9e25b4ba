import { type StdioOptions, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { VacantError } from '../../log/vacant-error.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import { verifyReceiptFile } from '../run/verify-receipt-file.ts';
import type { Delegated } from './delegate.ts';

export interface Downstream {
  command: readonly string[];
  home: string;
  env: Environment;
  stdio: StdioOptions;
  signal?: AbortSignal;
}

function notLaunched(why: string): VacantError {
  return new VacantError('not_launched', `Nothing was launched: ${why}.`);
}

/** Trusts the receipt on disk and the project as it is now, not the report. Resolves to the command's exit code. */
export async function launchOnReceipt(
  done: Delegated,
  { command, home, env, stdio, signal }: Downstream,
): Promise<number> {
  const { receipt, workspace, answer_file } = done;
  if (receipt === null) throw notLaunched('the run has no receipt');
  const verified = await verifyReceiptFile(receipt, { home, env, keys: [], workspace });
  if (!verified.ok) throw notLaunched(`${receipt} does not verify: ${verified.problem!.message}`);
  if (verified.run_id !== done.run_id || verified.channel !== 'controller') {
    throw notLaunched(`${receipt} is the receipt of another run or channel`);
  }
  if (signal?.aborted) throw notLaunched('the run was stopped');
  const told = { ...env, VACANT_RECEIPT: receipt, VACANT_ANSWER_FILE: answer_file ?? undefined };
  const child = spawn(command[0]!, command.slice(1), { cwd: workspace, env: told, stdio });
  signal?.addEventListener('abort', () => child.kill(), { once: true });
  return new Promise((resolve, reject) => {
    child.on('exit', (code, ended) => resolve(code ?? 128 + constants.signals[ended!]));
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      reject(notLaunched(`the answer was delivered, but "${command[0]}" cannot be started (${code})`)),
    );
  });
}
