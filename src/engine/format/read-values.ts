/** Each function reads one canonical value at the cursor and moves past it, or gives `undefined`. */
import { DID_KEY_LENGTH } from '../../log/did-key.ts';
import { idAt } from './id-table.ts';

/** No value may hold a newline, so every loop here stops at the line's end. */
export interface Cursor {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  at: number;
}

/** Decimals of up to this many digits survive the trip through a double. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS }, (_, power) => Number(`1e${power}`));
const SHORT_TEXT_BYTES = 48;

const ascii = new TextDecoder();
/** Short texts seen lately, by hash. Names of capabilities and substrates repeat. */
const recentTexts: string[] = new Array(4096).fill('');

export function readId(cursor: Cursor): string | undefined {
  const { bytes, at } = cursor;
  if (bytes[at] !== 0x22 || bytes[at + DID_KEY_LENGTH + 1] !== 0x22) return undefined;
  cursor.at = at + DID_KEY_LENGTH + 2;
  return idAt(cursor.view, at + 1);
}

/** Plain ASCII without escapes only. */
export function readText(cursor: Cursor): string | undefined {
  const { bytes } = cursor;
  const start = cursor.at + 1;
  if (bytes[start - 1] !== 0x22) return undefined;
  let end = start;
  let hash = 0;
  for (let byte = bytes[end]!; byte !== 0x22; byte = bytes[++end]!) {
    if (byte < 0x20 || byte > 0x7e || byte === 0x5c) return undefined;
    hash = (Math.imul(hash, 31) + byte) | 0;
  }
  cursor.at = end + 1;
  if (end - start > SHORT_TEXT_BYTES) return ascii.decode(bytes.subarray(start, end));
  const slot = hash & (recentTexts.length - 1);
  if (!spells(recentTexts[slot]!, bytes, start, end)) recentTexts[slot] = shortText(bytes, start, end);
  return recentTexts[slot];
}

function spells(text: string, bytes: Uint8Array, start: number, end: number): boolean {
  if (text.length !== end - start) return false;
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) !== bytes[start + index]) return false;
  return true;
}

function shortText(bytes: Uint8Array, start: number, end: number): string {
  const codes: number[] = new Array(end - start);
  for (let at = start; at < end; at++) codes[at - start] = bytes[at]!;
  return String.fromCharCode(...codes);
}

/** Appends the digits at the cursor to those of `lead`. */
function readDigits(cursor: Cursor, lead: number): number {
  const { bytes } = cursor;
  let { at } = cursor;
  let value = lead;
  for (let digit = bytes[at]! - 0x30; digit >= 0 && digit <= 9; digit = bytes[++at]! - 0x30) value = value * 10 + digit;
  cursor.at = at;
  return value;
}

export function readCount(cursor: Cursor): number | undefined {
  const start = cursor.at;
  const value = readDigits(cursor, 0);
  const length = cursor.at - start;
  if (length === 0 || length > EXACT_DIGITS || (length > 1 && cursor.bytes[start] === 0x30)) return undefined;
  // `| 0` lets the engine store a small count unboxed.
  return length < 10 ? value | 0 : value;
}

/** Without an exponent only. */
export function readNumber(cursor: Cursor): number | undefined {
  const { bytes, at: start } = cursor;
  const negative = bytes[start] === 0x2d;
  if (negative) cursor.at++;
  let size = readCount(cursor);
  if (size === undefined) return undefined;
  if (bytes[cursor.at] === 0x2e) {
    const point = cursor.at++;
    const scaled = readDigits(cursor, size);
    const end = cursor.at;
    if (end - start > EXACT_DIGITS) return longNumber(bytes, start, end);
    size = scaled / POWERS_OF_TEN[end - point - 1]!;
    // Below a millionth the canonical form has an exponent.
    if (end === point + 1 || bytes[end - 1] === 0x30 || size < 1e-6) return undefined;
  }
  if (!negative) return size;
  return size === 0 ? undefined : -size;
}

function longNumber(bytes: Uint8Array, start: number, end: number): number | undefined {
  if (end - start > SHORT_TEXT_BYTES) return undefined;
  const text = shortText(bytes, start, end);
  const value = Number(text);
  return String(value) === text ? value : undefined;
}
