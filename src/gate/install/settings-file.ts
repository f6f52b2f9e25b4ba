import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';
import { openRunWriter } from '../../store/run-writer.ts';
import { type Edit, type Format, type MadeEdit, plainText } from './edit.ts';
import { jsonc } from './jsonc.ts';
import { toml } from './toml.ts';

/** What an install did to one file. A text of `null` is no file. */
export interface Edited {
  path: string;
  before: string | null;
  after: string;
  edits: MadeEdit[];
}

const FORMATS: Record<string, Format> = { '.json': jsonc, '.jsonc': jsonc, '.toml': toml };

function editing<Result>(path: string, work: (format: Format) => Result): Result {
  try {
    return work(FORMATS[extname(path)] ?? plainText);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) throw fileError(error, 'read', path);
    throw new VacantError(
      'bad_settings',
      `${path} cannot be edited: ${(error as Error).message}. Nothing was changed.`,
    );
  }
}

export function readText(path: string): string | null {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  return editing(path, () => (existsSync(path) ? decoder.decode(readFileSync(path)) : null));
}

export function withEdits(path: string, before: string | null, edits: readonly Edit[]): Edited {
  return editing(path, (format) => {
    const edited: Edited = { path, before, after: before ?? '', edits: [] };
    for (const edit of edits) {
      const { text, made } = format.holds(edited.after, edit)
        ? { text: edited.after, made: edit }
        : format.apply(edited.after, edit);
      edited.after = text;
      edited.edits.push(made);
    }
    return edited;
  });
}

/** Whatever the user has changed since stays, even inside an entry of Vacant's. */
export function withoutEdits(now: string | null, { path, before, after, edits }: Edited): string | null {
  if (now === null) return null;
  if (now === after && editing(path, (format) => !edits.some((edit) => format.holds(before ?? '', edit))))
    return before;
  return reverted(path, now, edits);
}

export function reverted(path: string, now: string, edits: readonly MadeEdit[]): string {
  return editing(path, (format) =>
    edits.reduceRight((text, edit) => (format.holds(text, edit) ? format.revert(text, edit) : text), now),
  );
}

/** The file behind any links, which may not exist yet. */
export function targetOf(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return statSync(path, { throwIfNoEntry: false })
    ? realpathSync(path)
    : targetOf(resolve(dirname(path), readlinkSync(path)));
}

export function checkWritable(path: string): void {
  try {
    if (existsSync(path)) for (const place of [path, dirname(targetOf(path))]) accessSync(place, constants.W_OK);
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** Atomic, since the agent may be reading. A new file is private. */
export function writeText(path: string, text: string): void {
  const target = targetOf(path);
  const old = statSync(target, { throwIfNoEntry: false });
  const writer = openRunWriter(dirname(target), basename(target), { secret: true });
  writer.write(Buffer.from(text));
  writer.commit();
  if (old === undefined) return;
  if (process.getuid?.() === 0) chownSync(target, old.uid, old.gid);
  chmodSync(target, old.mode);
}
