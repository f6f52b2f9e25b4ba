import { utf8 } from '../../log/bytes.ts';
import { canonicalJson } from '../../log/canonical-json.ts';
import { isDidKey } from '../../log/did-key.ts';
import { memoize } from '../../log/memoize.ts';
import { MAX_LINE_BYTES } from './limits.ts';
import {
  type AnyShape,
  CHOICE,
  COUNT,
  ID,
  LIST,
  type Literal,
  literal,
  NULLABLE,
  NUMBER,
  OBJECT,
  TEXT,
  UNION,
} from './shape.ts';
import { quote, ShapeError } from './shape-error.ts';
import { ENTRY, LINE, type Line } from './shapes.ts';

/** Only strings and lists check the line's length as they go; this is room for the fixed parts between them. */
const SLACK_BYTES = 4096;
const NULL = literal('null');
const LONE_SURROGATE = /\p{Cs}/u;

const quotedId = memoize(1 << 18, (id) => (isDidKey(id) ? Uint8Array.from(utf8(`"${id}"`)) : undefined));

/** Checks values against their shapes and writes them as RFC 8785 lines, one after another, into one buffer. */
export class LineEncoder {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  #lineLimit = 0;
  /** The bytes written so far. Set it to 0 to start again. */
  length = 0;

  /** A line may start anywhere up to `lastStart`. */
  constructor(lastStart: number) {
    this.#bytes = new Uint8Array(lastStart + MAX_LINE_BYTES + SLACK_BYTES);
    this.#view = new DataView(this.#bytes.buffer);
  }

  /** Throws a ShapeError and leaves the buffer as it was if the value does not fit the shape. */
  append(shape: AnyShape, value: unknown): void {
    this.#lineLimit = this.length + MAX_LINE_BYTES;
    const end = this.#value(shape, value, this.length);
    this.#checkRoom(end);
    this.#bytes[end] = 0x0a;
    this.length = end + 1;
  }

  /** Valid until the next `append`. */
  written(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  #checkRoom(end: number): void {
    if (end >= this.#lineLimit) throw lineTooLong();
  }

  // Each method below writes at `at` and returns where it stopped.

  #value(shape: AnyShape, value: unknown, at: number): number {
    switch (shape.kind) {
      case TEXT:
        if (typeof value !== 'string' || shape.accepts?.(value) === false) break;
        return this.#text(value, at);
      case ID: {
        const quoted = typeof value === 'string' ? quotedId(value) : undefined;
        if (quoted === undefined) break;
        this.#bytes.set(quoted, at);
        return at + quoted.length;
      }
      case COUNT:
        if (!Number.isSafeInteger(value) || (value as number) < 0) break;
        return this.#count(value as number, at);
      case NUMBER:
        if (!Number.isFinite(value)) break;
        return this.#number(value as number, at);
      case CHOICE:
        for (let index = 0; index < shape.values.length; index++) {
          if (shape.values[index] === value) return this.#literal(shape.spellings[index]!, at);
        }
        break;
      case NULLABLE:
        return value === null ? this.#literal(NULL, at) : this.#value(shape.inner!, value, at);
      case LIST:
        if (!Array.isArray(value)) break;
        return this.#list(shape.inner!, value, at);
      case OBJECT:
        if (!isObject(value)) break;
        return this.#object(shape, value, at);
      case UNION: {
        if (!isObject(value)) break;
        const variant = shape.variants!.get(value.type);
        if (variant === undefined) throw new ShapeError('unknown_type', `has the unknown type ${quote(value.type)}`);
        return this.#object(variant, value, at);
      }
      default:
        if (!isObject(value) || !Object.entries(value).flat().every(isScalar)) break;
        return this.#json(canonicalJson(value), at);
    }
    throw new ShapeError('wrong_type', `must be ${shape.expected}`);
  }

  #object(shape: AnyShape, value: Record<string, unknown>, start: number): number {
    const { fields } = shape;
    let at = start;
    let index = 0;
    let written = 0;
    try {
      for (; index < fields.length; index++) {
        const field = fields[index]!;
        const member = value[field.name];
        if (member === undefined) {
          if (field.optional) continue;
          throw new ShapeError('missing_field', 'is missing');
        }
        this.#bytes[at] = 0x2c;
        at = this.#value(field.shape, member, this.#literal(field.key, at + 1));
        written++;
      }
    } catch (error) {
      throw unknownField(shape, value) ?? (error instanceof ShapeError ? error.within(fields[index]!.name) : error);
    }
    for (const _ in value) written--;
    const unknown = written < 0 ? unknownField(shape, value) : undefined;
    if (unknown !== undefined) throw unknown;
    return this.#enclose(start, at, 0x7b, 0x7d);
  }

  #list(inner: AnyShape, items: unknown[], start: number): number {
    let at = start;
    let index = 0;
    try {
      for (; index < items.length; index++) {
        this.#bytes[at] = 0x2c;
        at = this.#value(inner, items[index], at + 1);
        this.#checkRoom(at);
      }
    } catch (error) {
      throw error instanceof ShapeError ? error.within(String(index)) : error;
    }
    return this.#enclose(start, at, 0x5b, 0x5d);
  }

  /** Every member was written after a comma; the first comma becomes the opening bracket. */
  #enclose(start: number, at: number, open: number, close: number): number {
    const end = at === start ? at + 1 : at;
    this.#bytes[start] = open;
    this.#bytes[end] = close;
    return end + 1;
  }

  #literal({ words, length }: Literal, at: number): number {
    const view = this.#view;
    for (let index = 0; index < words.length; index++) view.setInt32(at + index * 4, words[index]!, true);
    return at + length;
  }

  #text(text: string, at: number): number {
    const bytes = this.#bytes;
    const { length } = text;
    this.#checkRoom(at + length);
    for (let index = 0; index < length; index++) {
      const code = text.charCodeAt(index);
      if (code < 0x20 || code > 0x7e || code === 0x22 || code === 0x5c) return this.#escapedText(text, at);
      bytes[at + 1 + index] = code;
    }
    bytes[at] = 0x22;
    bytes[at + length + 1] = 0x22;
    return at + length + 2;
  }

  #escapedText(text: string, at: number): number {
    if (LONE_SURROGATE.test(text)) throw new ShapeError('wrong_type', 'must be Unicode text, without lone surrogates');
    return this.#json(JSON.stringify(text), at);
  }

  #json(json: string, at: number): number {
    const encoded = utf8(json);
    this.#checkRoom(at + encoded.length);
    this.#bytes.set(encoded, at);
    return at + encoded.length;
  }

  #count(count: number, at: number): number {
    if (count < 1e9) return this.#digits(count | 0, digitCount(count | 0), at);
    // Two halves keep the arithmetic in 32-bit integers.
    const high = Math.floor(count / 1e9) | 0;
    return this.#digits((count - high * 1e9) | 0, 9, this.#digits(high, digitCount(high), at));
  }

  #digits(value: number, width: number, at: number): number {
    const bytes = this.#bytes;
    let rest = value;
    for (let index = at + width - 1; index >= at; index--) {
      const next = (rest / 10) | 0;
      bytes[index] = 0x30 + rest - next * 10;
      rest = next;
    }
    return at + width;
  }

  /** A number of at most three decimals prints as those decimals. Others take ECMAScript's general route. */
  #number(value: number, start: number): number {
    const bytes = this.#bytes;
    const size = Math.abs(value);
    const thousandths = Math.round(size * 1000) | 0;
    let at = start;
    if (thousandths / 1000 !== size) {
      const text = String(value);
      for (let index = 0; index < text.length; index++) bytes[at++] = text.charCodeAt(index);
      return at;
    }
    if (value < 0) bytes[at++] = 0x2d;
    const whole = (thousandths / 1000) | 0;
    at = this.#digits(whole, digitCount(whole), at);
    if (thousandths === whole * 1000) return at;
    bytes[at] = 0x2e;
    at = this.#digits(thousandths - whole * 1000, 3, at + 1);
    while (bytes[at - 1] === 0x30) at--;
    return at;
  }
}

function digitCount(value: number): number {
  let digits = 1;
  for (let bound = 10; digits < 9 && value >= bound; bound *= 10) digits++;
  return digits;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isScalar(value: unknown): boolean {
  return typeof value === 'string' ? !LONE_SURROGATE.test(value) : typeof value === 'boolean' || Number.isFinite(value);
}

function unknownField(shape: AnyShape, value: Record<string, unknown>): ShapeError | undefined {
  for (const name in value) {
    if (value[name] === undefined || shape.fields.some((field) => field.name === name)) continue;
    return new ShapeError('unknown_field', `has the unknown field ${quote(name)}`);
  }
  return undefined;
}

export function lineTooLong(): ShapeError {
  return new ShapeError('line_too_long', `is longer than the limit of ${MAX_LINE_BYTES} bytes`);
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
