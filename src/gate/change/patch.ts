/** Writes a change in the format of `git diff --binary`. All text here has one character for each byte. */
import { createHash } from 'node:crypto';
import { closeSync, openSync, statSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { structuredPatch } from 'diff';
import type { BytePath } from '../tree/byte-path.ts';
import { writeAll } from '../tree/file-jobs.ts';
import { hasContent, type Item } from '../tree/tree.ts';
import { contentOf, contentPath, type StoredChange } from './change.ts';

const MODES: Record<string, string> = { file: '100644', executable: '100755', link: '120000' };
const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BINARY_LINE_BYTES = 52;
/** The search for a shortest diff grows with the square of this. Past it, the whole file is replaced. */
const MAX_EDITS = 2000;
/** A larger file is only named in the patch. Its content is kept beside it. */
const MAX_PATCHED_BYTES = 64 * 1024 * 1024;

/** Returns the patch's hex SHA-256. */
export function writePatch(stored: StoredChange, file: string): string {
  const digest = createHash('sha256');
  const descriptor = openSync(file, 'w', 0o600);
  try {
    for (const change of stored.changes) {
      const [before, after] = [change.before, change.after].map((item) => (hasContent(item) ? item : undefined));
      const changesType = before && after && (before.kind === 'link') !== (after.kind === 'link');
      for (const [old, next] of changesType ? [[before], [undefined, after]] : [[before, after]]) {
        if (old === undefined && next === undefined) continue;
        const bytes = Buffer.from(fileDiff(stored, change.path, old, next), 'latin1');
        digest.update(bytes);
        writeAll(descriptor, bytes);
      }
    }
  } finally {
    closeSync(descriptor);
  }
  return digest.digest('hex');
}

function fileDiff(stored: StoredChange, path: BytePath, before: Item | undefined, after: Item | undefined): string {
  const [oldMode, newMode] = [before, after].map((item) => item && MODES[item.kind]);
  let header = `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}\n`;
  if (oldMode === undefined) header += `new file mode ${newMode}\n`;
  else if (newMode === undefined) header += `deleted file mode ${oldMode}\n`;
  else if (oldMode !== newMode) header += `old mode ${oldMode}\nnew mode ${newMode}\n`;
  if (before?.digest === after?.digest) return header;

  const oldName = before ? quoted(`a/${path}`) : '/dev/null';
  const newName = after ? quoted(`b/${path}`) : '/dev/null';
  const [old, next] = [before, after].map((item) => (item ? patchableContent(stored, item) : Buffer.alloc(0)));
  if (old === undefined || next === undefined) return `${header}Binary files ${oldName} and ${newName} differ\n`;
  header += `index ${objectName(before && old)}..${objectName(after && next)}${oldMode === newMode ? ` ${oldMode}` : ''}\n`;
  if (old.includes(0) || next.includes(0)) return `${header}GIT binary patch\n${literal(next)}${literal(old)}`;
  if (old.length + next.length === 0) return header;
  const ending = (name: string): string => (name.includes(' ') ? '\t\n' : '\n');
  const names = `--- ${oldName}${ending(oldName)}+++ ${newName}${ending(newName)}`;
  return header + names + hunks(old.toString('latin1'), next.toString('latin1'));
}

function patchableContent(stored: StoredChange, item: Item): Buffer | undefined {
  const size = statSync(contentPath(stored.folder, item), { throwIfNoEntry: false })?.size ?? 0;
  return size > MAX_PATCHED_BYTES ? undefined : contentOf(stored, item);
}

function quoted(name: BytePath): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const escaped = name.replace(/[^ -~]|["\\]/g, octal);
  return escaped === name ? name : `"${escaped}"`;
}

function objectName(content: Buffer | undefined): string {
  return content ? createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex') : '0'.repeat(40);
}

function hunks(old: string, next: string): string {
  const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;
  const options = { context: 3, maxEditLength: MAX_EDITS };
  const found = old && next ? structuredPatch('', '', old, next, undefined, undefined, options)?.hunks : undefined;
  if (found !== undefined) {
    return found
      .map(({ oldStart, oldLines, newStart, newLines, lines }) => {
        return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`;
      })
      .join('');
  }
  const [removed = [], added = []] = [old, next].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const marked = (sign: string, lines: string[]): string =>
    lines.map((line) => `${sign}${line}${line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'}`).join('');
  return `@@ -${range(1, removed.length)} +${range(1, added.length)} @@\n${marked('-', removed)}${marked('+', added)}`;
}

function literal(content: Buffer): string {
  const deflated = deflateSync(content);
  const padded = Buffer.concat([deflated, Buffer.alloc(3)]);
  const lines = [`literal ${content.length}`];
  for (let start = 0; start < deflated.length; start += BINARY_LINE_BYTES) {
    const length = Math.min(BINARY_LINE_BYTES, deflated.length - start);
    const codes = [length + (length <= 26 ? 64 : 70)];
    for (let at = start; at < start + length; at += 4) {
      const word = padded.readUInt32BE(at);
      for (let place = 85 ** 4; place >= 1; place /= 85) codes.push(BASE_85.charCodeAt(Math.floor(word / place) % 85));
    }
    lines.push(String.fromCharCode(...codes));
  }
  return `${lines.join('\n')}\n\n`;
}
