import { utf8 } from '../../log/bytes.ts';
import { canonicalJson } from '../../log/canonical-json.ts';
import { checkShape } from './check-shape.ts';
import { MAX_LINE_BYTES } from './limits.ts';
import { quickEncoder } from './quick-encoder.ts';
import type { AnyShape } from './shape.ts';
import { lineTooLong, ShapeError } from './shape-error.ts';
import { ENTRY, LINE, type Line } from './shapes.ts';
import { DECLINED } from './write-values.ts';

/** Room for the quick encoder to pass its limit in. */
const SLACK_BYTES = 4096;

/** Checks values against their shapes and writes them as RFC 8785 lines, one after another, into one buffer. */
export class LineEncoder {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  /** The bytes written so far. Lower it to write over them. */
  length = 0;

  /** A line may start anywhere up to `lastStart`. */
  constructor(lastStart: number) {
    this.#bytes = new Uint8Array(lastStart + MAX_LINE_BYTES + SLACK_BYTES);
    this.#view = new DataView(this.#bytes.buffer);
  }

  /** Throws a ShapeError and adds nothing if the value does not fit the shape. */
  append(shape: AnyShape, value: unknown): void {
    const limit = this.length + MAX_LINE_BYTES;
    const end = quickEncoder(shape)(this.#view, value, this.length, limit);
    if (end !== DECLINED && end < limit) this.length = end;
    else this.appendBytes(encodeSlowly(shape, value));
    this.#bytes[this.length++] = 0x0a;
  }

  appendBytes(bytes: Uint8Array): void {
    this.#bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  remove(start: number, count: number): void {
    this.#bytes.copyWithin(start, start + count, this.length);
    this.length -= count;
  }

  /** A view of the buffer, not a copy. */
  written(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }
}

function encodeSlowly(shape: AnyShape, value: unknown): Uint8Array {
  checkShape(shape, value);
  const bytes = utf8(canonicalJson(value));
  if (bytes.length >= MAX_LINE_BYTES) throw lineTooLong();
  return bytes;
}

const scratch = new LineEncoder(0);

/** One value's line, with its newline, in a shared buffer: use it before anything else is encoded. */
export function encodeBriefly(shape: AnyShape, value: unknown): Uint8Array {
  scratch.length = 0;
  scratch.append(shape, value);
  return scratch.written();
}

/** One line with its newline. Throws a VacantError that names the field if the format cannot hold it. */
export function encodeLine(line: Line): Uint8Array {
  return encodeBriefly(LINE, line).slice();
}

/** Why a value is not an entry of log format 1, or `undefined` if it is one. */
export function shapeProblem(entry: unknown): string | undefined {
  try {
    encodeBriefly(ENTRY, entry);
    return undefined;
  } catch (error) {
    if (error instanceof ShapeError) return error.message;
    throw error;
  }
}
