import { appendFileSync, existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileError } from '../../store/file-error.ts';
import { startsLikeLog } from '../../store/find-logs.ts';
import { makeFolder } from '../../store/make-folder.ts';

/** Adds a line to the history of measurements, and returns its path. It has a folder, since it is not a log. */
export function recordMetrics(directory: string, record: object): string {
  const path = join(directory, 'metrics', 'history.jsonl');
  try {
    makeFolder(dirname(path));
    appendFileSync(path, `${JSON.stringify({ format: 1, ...record })}\n`);
  } catch (error) {
    throw fileError(error, 'write', path);
  }
  return path;
}

/** The log that was written last among those whose file name starts with `prefix`. */
export function newestRun(directory: string, prefix = ''): string | undefined {
  return (existsSync(directory) ? readdirSync(directory) : [])
    .filter((name) => name.startsWith(prefix) && name.endsWith('.jsonl'))
    .map((name) => join(directory, name))
    .map((path) => ({ path, writtenAt: statSync(path).mtimeMs }))
    .sort((a, b) => b.writtenAt - a.writtenAt)
    .find(({ path }) => startsLikeLog(path))?.path;
}
