import { DID_KEY_LENGTH, isDidKey } from '../../log/did-key.ts';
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
} from './shape.ts';
import { LINE, type Line } from './shapes.ts';

/** The decoder reads whole words, so a buffer needs this many spare bytes after its last line. */
export const READ_AHEAD_BYTES = 128;

const NULL = literal('null');
const TYPE_KEY = literal('"type":');
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
/** Decimals of up to this many digits survive the trip through a double. */
const EXACT_DIGITS = 15;
const ID_WORDS = DID_KEY_LENGTH / 4;
const ID_SLOT_BITS = 17;
const TEXT_SLOTS = 4096;
const SHORT_TEXT_BYTES = 48;

const ascii = new TextDecoder();

// Ids and names repeat. Handing out the same string again saves making it, and saves every later Map its hashing.
const idWords = new Int32Array(ID_WORDS << ID_SLOT_BITS);
let ids: (string | undefined)[] | undefined;
const texts: string[] = new Array(TEXT_SLOTS).fill('');

/**
 * Reads the lines that make up nearly all of a log: canonical, well shaped and in plain ASCII. It gives `undefined`
 * for any other, sound or not, and `decodeLine` then takes the slow route, which has the last word.
 */
export class QuickDecoder {
  readonly bytes: Uint8Array;
  readonly #view: DataView;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    ids ??= new Array(1 << ID_SLOT_BITS);
  }

  /** The first newline from `start` and before `limit`, or -1. Looks at four bytes a step. */
  lineEnd(start: number, limit: number): number {
    const view = this.#view;
    let at = start;
    for (; at < limit; at += 4) {
      const word = view.getInt32(at, true) ^ 0x0a0a0a0a;
      if (((word - 0x01010101) & ~word & 0x80808080) !== 0) break;
    }
    while (at < limit && this.bytes[at] !== 0x0a) at++;
    return at < limit ? at : -1;
  }

  /** `end` is the place of the line's newline. No value may hold that byte, so no read runs past it unnoticed. */
  line(start: number, end: number): Line | undefined {
    const variant = this.#variant(start, end);
    if (variant === undefined) return undefined;
    this.#at = start;
    const line = this.#object(variant);
    return this.#at === end ? (line as Line | undefined) : undefined;
  }

  /** `type` sorts last or nearly so. A wrong guess does no harm: the variant's own `type` field is read again. */
  #variant(start: number, end: number): AnyShape | undefined {
    for (let at = end - 16; at > start; at--) {
      if (this.#view.getInt32(at, true) !== TYPE_KEY.words[0]) continue;
      this.#at = at + TYPE_KEY.length;
      return LINE.variants!.get(this.#text());
    }
    return undefined;
  }

  #value(shape: AnyShape): unknown {
    switch (shape.kind) {
      case TEXT: {
        const text = this.#text();
        return text === undefined || shape.accepts?.(text) === false ? undefined : text;
      }
      case ID:
        return this.#id();
      case COUNT:
        return this.#count();
      case NUMBER:
        return this.#number();
      case CHOICE:
        for (let index = 0; index < shape.spellings.length; index++) {
          if (this.#skip(shape.spellings[index]!, this.#at)) return shape.values[index];
        }
        return undefined;
      case NULLABLE:
        return this.#skip(NULL, this.#at) ? null : this.#value(shape.inner!);
      case LIST:
        return this.#list(shape.inner!);
      case OBJECT:
        return this.#object(shape);
      default:
        return undefined;
    }
  }

  #object({ fields }: AnyShape): Record<string, unknown> | undefined {
    const { bytes } = this;
    const object: Record<string, unknown> = {};
    let separator = 0x7b;
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index]!;
      if (bytes[this.#at] === separator && this.#skip(field.key, this.#at + 1)) {
        const value = this.#value(field.shape);
        if (value === undefined) return undefined;
        object[field.name] = value;
        separator = 0x2c;
      } else if (!field.optional) {
        return undefined;
      }
    }
    return separator === 0x2c && bytes[this.#at++] === 0x7d ? object : undefined;
  }

  #list(inner: AnyShape): unknown[] | undefined {
    const { bytes } = this;
    const items: unknown[] = [];
    if (bytes[this.#at++] !== 0x5b) return undefined;
    while (bytes[this.#at] !== 0x5d) {
      if (items.length > 0 && bytes[this.#at++] !== 0x2c) return undefined;
      const item = this.#value(inner);
      if (item === undefined) return undefined;
      items.push(item);
    }
    this.#at++;
    return items;
  }

  /** Moves past the literal if it stands at `at`. */
  #skip({ words, length, lastMask }: Literal, at: number): boolean {
    const view = this.#view;
    const last = words.length - 1;
    for (let index = 0; index < last; index++) if (view.getInt32(at + index * 4, true) !== words[index]) return false;
    if ((view.getInt32(at + last * 4, true) & lastMask) !== words[last]) return false;
    this.#at = at + length;
    return true;
  }

  #id(): string | undefined {
    const view = this.#view;
    const start = this.#at + 1;
    const end = start + DID_KEY_LENGTH;
    if (this.bytes[start - 1] !== 0x22 || this.bytes[end] !== 0x22) return undefined;
    this.#at = end + 1;
    const mixed = Math.imul(view.getInt32(end - 8, true), 0x85ebca6b) ^ view.getInt32(end - 4, true);
    const slot = Math.imul(mixed, 0x9e3779b1) >>> (32 - ID_SLOT_BITS);
    const base = slot * ID_WORDS;
    let word = 0;
    while (word < ID_WORDS && idWords[base + word] === view.getInt32(start + word * 4, true)) word++;
    if (word === ID_WORDS) return ids![slot];
    const id = ascii.decode(this.bytes.subarray(start, end));
    if (!isDidKey(id)) return undefined;
    for (; word < ID_WORDS; word++) idWords[base + word] = view.getInt32(start + word * 4, true);
    ids![slot] = id;
    return id;
  }

  #text(): string | undefined {
    const { bytes } = this;
    const start = this.#at + 1;
    if (bytes[start - 1] !== 0x22) return undefined;
    let end = start;
    let hash = 0;
    for (let byte = bytes[end]!; byte !== 0x22; byte = bytes[++end]!) {
      if (byte < 0x20 || byte > 0x7e || byte === 0x5c) return undefined;
      hash = (Math.imul(hash, 31) + byte) | 0;
    }
    this.#at = end + 1;
    const length = end - start;
    if (length > SHORT_TEXT_BYTES) return ascii.decode(bytes.subarray(start, end));
    const slot = hash & (TEXT_SLOTS - 1);
    const known = texts[slot]!;
    if (known.length === length) {
      let index = 0;
      while (index < length && known.charCodeAt(index) === bytes[start + index]) index++;
      if (index === length) return known;
    }
    const text = this.#shortText(start, end);
    texts[slot] = text;
    return text;
  }

  #shortText(start: number, end: number): string {
    const codes: number[] = new Array(end - start);
    for (let at = start; at < end; at++) codes[at - start] = this.bytes[at]!;
    return String.fromCharCode(...codes);
  }

  /** Appends the digits at the cursor to `lead`. */
  #digits(lead: number): number {
    const { bytes } = this;
    let at = this.#at;
    let value = lead;
    for (let digit = bytes[at]! - 0x30; digit >= 0 && digit <= 9; digit = bytes[++at]! - 0x30) {
      value = value * 10 + digit;
    }
    this.#at = at;
    return value;
  }

  #count(): number | undefined {
    const start = this.#at;
    const value = this.#digits(0);
    const length = this.#at - start;
    if (length === 0 || length > EXACT_DIGITS || (length > 1 && this.bytes[start] === 0x30)) return undefined;
    // `| 0` lets the engine store a small count unboxed.
    return length < 10 ? value | 0 : value;
  }

  #number(): number | undefined {
    const { bytes } = this;
    const start = this.#at;
    const negative = bytes[start] === 0x2d;
    if (negative) this.#at++;
    let size = this.#count();
    if (size === undefined) return undefined;
    if (bytes[this.#at] === 0x2e) {
      const point = this.#at++;
      const scaled = this.#digits(size);
      if (this.#at - start > EXACT_DIGITS) return this.#longNumber(start);
      size = scaled / POWERS_OF_TEN[this.#at - point - 1]!;
      if (this.#at === point + 1 || bytes[this.#at - 1] === 0x30 || size < 1e-6) return undefined;
    }
    if (!negative) return size;
    return size === 0 ? undefined : -size;
  }

  #longNumber(start: number): number | undefined {
    if (this.#at - start > SHORT_TEXT_BYTES) return undefined;
    const text = this.#shortText(start, this.#at);
    const value = Number(text);
    return String(value) === text ? value : undefined;
  }
}
