import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';
import { checkTask, DEFAULT_ANSWER_FILE } from './delegate.ts';
import { type Files, pathInside } from './task-folder.ts';

export interface Task {
  id: string;
  task: string;
  /** What the gate runs. A retry sees its output. */
  check: string;
  /** What scores the shipped answer. Nothing of it reaches the model. */
  held_out: string;
  answer_file: string;
  files: Files;
  held_out_files: Files;
}

const KEYS = ['id', 'task', 'check', 'held_out', 'answer_file', 'files', 'held_out_files'];
const MAX_BYTES = 64 << 20;

function readText(path: string): string {
  try {
    if (statSync(path).size <= MAX_BYTES) return legacyHookDecode(readFileSync(path), 'utf-8');
  } catch (error) {
    throw fileError(error, 'read', path);
  }
  throw new VacantError('too_large', `${path} is over ${MAX_BYTES >> 20} MiB. Split it.`, 'usage');
}

/** Reads the whole file first, so that a fault on the last line costs no model call. */
export function readTasks(path: string): Task[] {
  const tasks = new Map<string, Task>();
  for (const [index, line] of readText(path)
    .split(/\r\n?|\n/)
    .entries()) {
    if (line.trim() === '') continue;
    try {
      const task = parseTask(line, index + 1);
      if (tasks.has(task.id)) throw new Error(`The id "${task.id}" is used twice.`);
      tasks.set(task.id, task);
    } catch (error) {
      const hint = error instanceof SyntaxError ? '. Each line is one whole JSON object.' : '';
      throw new VacantError('bad_tasks', `${path}, line ${index + 1}: ${(error as Error).message}${hint}`, 'usage');
    }
  }
  if (tasks.size === 0) throw new VacantError('bad_tasks', `${path} holds no task.`, 'usage');
  return [...tasks.values()];
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function parseTask(line: string, number: number): Task {
  if (line.includes('\uFFFD')) throw new Error('Some characters are unreadable. Save the file as UTF-8.');
  const given: unknown = JSON.parse(line.trim());
  if (!isObject(given)) throw new SyntaxError('This is no object');
  const fold = (key: string): string => key.trim().toLowerCase().replace(/[ -]/g, '_');
  const row = new Map(Object.entries(given).map(([key, value]) => [fold(key), value]));
  const unknown = [...row.keys()].find((key) => !KEYS.includes(key));
  if (unknown !== undefined) throw new Error(`"${unknown}" is none of ${KEYS.join(', ')}.`);
  function text(key: string, fallback?: string): string {
    const value = row.get(key) ?? fallback;
    if (typeof value === 'string' && value.trim() !== '') return value;
    throw new Error(`"${key}" must be text, and not empty.`);
  }
  function files(key: string): Files {
    const value = row.get(key) ?? {};
    if (!isObject(value) || Object.values(value).some((content) => typeof content !== 'string')) {
      throw new Error(`"${key}" must be an object of text by path.`);
    }
    for (const name of Object.keys(value)) pathInside(name);
    return value as Files;
  }
  const [task, check] = [text('task'), text('check')];
  checkTask(task, check);
  const answer_file = pathInside(text('answer_file', DEFAULT_ANSWER_FILE));
  if (Object.keys(files('held_out_files')).some((name) => pathInside(name) === answer_file)) {
    throw new Error(`"held_out_files" holds ${answer_file}, which would be scored in place of the model's answer.`);
  }
  return {
    id: typeof row.get('id') === 'number' ? String(row.get('id')) : text('id', `line-${number}`),
    ...{ task, check, held_out: text('held_out'), files: files('files'), held_out_files: files('held_out_files') },
    answer_file,
  };
}
