import type { Entry } from '../engine/events.ts';
import type { LogReport } from '../engine/format/audit-log.ts';
import { VacantError } from '../log/vacant-error.ts';
import { Replay, type ReplayOptions } from '../scenarios/replay.ts';
import type { RunResult } from '../scenarios/result.ts';
import { verifyLog } from '../store/verify-log.ts';

export interface ReplayLogOptions extends ReplayOptions {
  /** Stops after this many events. The whole log is still verified. */
  until?: number;
  /** Called after each event has been applied. */
  onPosition?: (replay: Replay, position: number, entry: Entry) => void;
}

export interface Replayed {
  replay: Replay;
  report: LogReport;
  /** What `vacant replay` prints. */
  result(): RunResult;
  /** Why the scenario's own metrics are missing, if they are. */
  warning: string | undefined;
}

/** Rebuilds a world from a log file. No number comes from a log that does not verify. */
export async function replayLog(path: string, options: ReplayLogOptions = {}): Promise<Replayed> {
  const { until, onPosition } = options;
  let replay: Replay | undefined;
  const report = await verifyLog(path, {
    until,
    rules(opened) {
      const started = new Replay(opened, options);
      replay = started;
      return (entry, position) => {
        const refusal = started.admit(entry);
        if (refusal === undefined) onPosition?.(started, position, entry);
        return refusal;
      };
    },
  });
  if (report.problem !== undefined) throw damagedLog(path, report.problem);
  if (until !== undefined && until > report.events) {
    throw new VacantError(
      'value_out_of_range',
      `until must be at most ${report.events}, the events in this log.`,
      'usage',
    );
  }
  // The root seals the whole log, so it says nothing of a part.
  const root = until === undefined || until === report.events ? report.root : null;
  return { replay: replay!, report, result: () => replay!.result({ path, root }), warning: replay!.warning };
}

export function damagedLog(path: string, { code, message, line }: NonNullable<LogReport['problem']>): VacantError {
  return new VacantError(code, `${path} fails verification at line ${line} (${code}): ${message}.`);
}
