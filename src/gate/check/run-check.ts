import { hash } from 'node:crypto';
import type { CheckResult } from '../../engine/gate-events.ts';
import type { Fence, Mount } from '../fence/fence.ts';
import { capture, withTimeLimit } from '../run/capture.ts';
import { filesNamedIn } from '../run/named-files.ts';
import { viewOf, type WorkingCopy } from '../workspace/working-copy.ts';
import { simpleCommands } from './check-definition.ts';
import { TestCounter } from './test-counts.ts';

export interface CheckSpec {
  /** For `sh -c`. */
  command: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface CheckRun {
  result: CheckResult;
  /** The skips in each summary that the runners printed. */
  skips: readonly number[];
  output: Buffer;
}

/** Runs a check offline on a throwaway view of the copy, which it therefore cannot change. */
export async function runCheck(fence: Fence, copy: WorkingCopy, spec: CheckSpec): Promise<CheckRun> {
  const { workspace, mounts } = viewOf(copy, 'throwaway');
  const { suite } = copy;
  const named = filesNamedIn(simpleCommands(spec.command).flat(), { ...copy, suite: suite?.source });
  const extra: Mount[] = named.map((file) => ({ source: file, at: file, access: 'read' }));
  const env: Record<string, string> = { CI: 'true' };
  if (suite !== undefined) {
    for (const at of new Set([suite.source, suite.at])) extra.push({ source: suite.copy!, at, access: 'read' });
    env.VACANT_SUITE = fence.relocates ? suite.at : suite.copy!;
  }
  const counter = new TestCounter();
  const { result, timedOut } = await withTimeLimit(spec.timeoutMs, [spec.signal], async (signal) => {
    const command = ['/bin/sh', '-c', spec.command];
    const launched = await fence.launch({ command, workspace, mounts: [...mounts, ...extra], env, signal });
    return capture(launched, (line) => counter.read(line));
  });
  spec.signal?.throwIfAborted();
  const { code, stopped, output } = result;
  return {
    result: {
      exit_code: code,
      timed_out: timedOut && stopped,
      ...counter.counts(),
      output_sha256: hash('sha256', output),
    },
    skips: counter.skips,
    output,
  };
}

/**
 * A failing check stops early, as `unit && e2e` or Cargo does. If all the new skips are in summaries that the baseline
 * never got to, its own count of them says nothing.
 */
export function asYardstick(baseline: CheckRun, after: CheckRun | undefined): CheckResult {
  const { result, skips } = baseline;
  if (after === undefined || result.exit_code === 0) return result;
  const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);
  const onlyLater = sum(after.skips) > sum(skips) && sum(after.skips.slice(0, skips.length)) <= sum(skips);
  return onlyLater ? { ...result, skipped: null } : result;
}
