import { VacantError } from '../../log/vacant-error.ts';

/** A value that log format 1 cannot hold. The message names the field, as in `scores.factual must be …`. */
export class ShapeError extends VacantError {
  readonly #complaint: string;
  readonly #path: string[] = [];

  constructor(code: string, complaint: string) {
    super(code, `the line ${complaint}`);
    this.#complaint = complaint;
  }

  /** Called on the way out of each enclosing field, so that a sound value pays nothing for paths. */
  within(name: string): this {
    if (this.code === 'line_too_long') return this;
    this.#path.unshift(name);
    this.message = `${this.#path.join('.')} ${this.#complaint}`;
    return this;
  }
}

/** Quotes text from a log for a message: short, and with nothing that a terminal would act on. */
export function quote(value: unknown): string {
  const shown = typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : `of type ${typeof value}`;
  return shown.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
