import type { Output } from '../command.ts';
import { neutralise } from './neutralise.ts';
import { clearProgress, stdout, writeLine } from './streams.ts';
import { fields } from './view.ts';
import { writeJson } from './write-json.ts';

/** A pipe gets one line of JSON, so that a result can follow streamed JSON Lines. */
export async function print({ result, render }: Output, json: boolean): Promise<void> {
  if (json) {
    clearProgress();
    if (stdout.isTerminal)
      writeJson(result, (text) => stdout.writeRaw(text.split('\n').map(neutralise).join('\n')), '  ');
    else writeJson(result, (text) => stdout.writeRaw(text));
    stdout.writeRaw('\n');
    stdout.flush();
    return;
  }
  // Measuring text loads Unicode tables, which a pipe has no use for.
  const { tableLines } = await import('./table-lines.ts');
  for (const part of render?.() ?? [fields(result)]) {
    for (const line of typeof part === 'object' && 'rows' in part
      ? tableLines(part, process.stdout.columns || undefined)
      : [part])
      writeLine(line);
  }
}
