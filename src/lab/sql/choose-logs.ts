import { jsonLinesFiles, peekHeader, startsLikeLog } from '../../store/find-logs.ts';
import type { OwnCode } from '../own-code/own-code.ts';

export interface LogChoice {
  /** The folder of runs and sweeps, such as `var`. */
  directory: string;
  /** Logs to read in the place of the folder's and the home's. */
  logs: readonly string[];
  own: OwnCode;
  onWarning(message: string): void;
}

export interface ChosenLog {
  path: string;
  /** Whether the mechanism that scored it is at hand. */
  scored: boolean;
}

/** One file for each run, so that a copy of a log does not count twice. */
export function chooseLogs({ directory, logs, own, onWarning }: LogChoice): ChosenLog[] {
  const chosen = new Map<string, ChosenLog>();
  for (const path of logs.length > 0 ? logs : jsonLinesFiles(directory)) {
    if (logs.length === 0 && !startsLikeLog(path)) {
      onWarning(`${path} is left out: it does not start as a log does.`);
      continue;
    }
    // Without a header it will fail verification, which says why.
    const { origin = path, params = {} } = peekHeader(path) ?? {};
    const first = chosen.get(origin);
    if (first !== undefined) {
      onWarning(`${path} is left out: it holds the same run as ${first.path}.`);
      continue;
    }
    const source = params.mechanism_sha256;
    const scored = source === undefined || own.sources.some(({ sha256 }) => sha256 === source);
    if (!scored) onWarning(`${path} has no weights, reputation or metrics until --load gives ${params.mechanism}.`);
    chosen.set(origin, { path, scored });
  }
  return [...chosen.values()];
}
