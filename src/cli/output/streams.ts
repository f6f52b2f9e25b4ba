import { Sink } from './sink.ts';
import { type Line, yellow } from './view.ts';

const BAR_CELLS = 24;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[K';
const WRAP_OFF = '\x1b[?7l';
const WRAP_ON = '\x1b[?7h';

export const stdout = new Sink(1);
const stderr = new Sink(2);

let barShown = false;
let nextDrawMs: number | undefined;

/** In a pipe a string goes out unchanged, so that a log's lines keep their bytes. */
export function writeLine(line: Line): void {
  if (stdout.isTerminal) {
    clearProgress();
    stdout.writeRaw(`${stdout.paint(line)}\n`);
    stdout.flush();
  } else {
    stdout.writeRaw(`${typeof line === 'string' ? line : stdout.paint(line)}\n`);
  }
}

export function note(line: Line): void {
  // Keeps the order of the two streams where they lead to one place.
  stdout.tryFlush();
  clearProgress();
  writeStderr(`${stderr.paint(line)}\n`);
}

export function warn(message: string): void {
  note([yellow('warning:'), ` ${message}`]);
}

export function progress(label: string, done: number, total: number): void {
  if (!stderr.isTerminal || process.env.TERM === 'dumb') return;
  const nowMs = performance.now();
  // Work that ends within the first interval shows no bar.
  nextDrawMs ??= nowMs + REDRAW_MS;
  if (nowMs < nextDrawMs) return;
  nextDrawMs = nowMs + REDRAW_MS;

  const share = total > 0 ? Math.min(1, Math.max(0, done / total)) : 0;
  const bar = '█'.repeat(Math.floor(share * BAR_CELLS)).padEnd(BAR_CELLS, '░');
  writeStderr(`${ERASE_LINE}${WRAP_OFF}${bar} ${Math.floor(share * 100)}% ${stderr.paint(label)}${WRAP_ON}`);
  barShown = true;
}

export function clearProgress(): void {
  if (barShown) writeStderr(ERASE_LINE);
  barShown = false;
}

function writeStderr(text: string): void {
  try {
    stderr.writeRaw(text);
    stderr.flush();
  } catch {
    // There is nowhere left to say so, and the result can still be delivered.
  }
}
