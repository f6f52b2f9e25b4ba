import { VacantError } from '../../log/vacant-error.ts';
import { MAX_LINE_BYTES } from './limits.ts';

/** A value that log format 1 cannot hold. The message names the field, as in `scores.factual must be …`. */
export class ShapeError extends VacantError {
  constructor(code: string, complaint: string, path: readonly (string | number)[] = []) {
    super(code, `${path.join('.') || 'the line'} ${complaint}`);
  }
}

export function lineTooLong(): ShapeError {
  return new ShapeError('line_too_long', `is longer than the limit of ${MAX_LINE_BYTES} bytes`);
}

/** Quotes text from a log for a message: short, and with nothing that a terminal would act on. */
export function quote(value: unknown): string {
  const shown = typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : `of type ${typeof value}`;
  return shown.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
