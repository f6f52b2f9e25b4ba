/** Each function writes one value's canonical JSON at `at`, and returns where it stopped or else DECLINED. */
import { DID_KEY_LENGTH, isDidKey } from '../../log/did-key.ts';

export const DECLINED = -1;

const ID_WORDS = DID_KEY_LENGTH / 8;
const MAX_IDS = 1 << 18;

// Ids repeat, so each is checked and turned into bytes once.
const idOffsets = new Map<unknown, number>();
const idBytes = new DataView(new ArrayBuffer(MAX_IDS * DID_KEY_LENGTH));

export function writeId(view: DataView, id: unknown, at: number): number {
  const offset = idOffsets.get(id) ?? learnId(id);
  if (offset === DECLINED) return DECLINED;
  view.setUint8(at, 0x22);
  for (let word = 0; word < ID_WORDS; word++) {
    view.setFloat64(at + 1 + word * 8, idBytes.getFloat64(offset + word * 8, true), true);
  }
  view.setUint8(at + DID_KEY_LENGTH + 1, 0x22);
  return at + DID_KEY_LENGTH + 2;
}

function learnId(id: unknown): number {
  if (typeof id !== 'string' || !isDidKey(id)) return DECLINED;
  if (idOffsets.size === MAX_IDS) idOffsets.clear();
  const offset = idOffsets.size * DID_KEY_LENGTH;
  writeAscii(idBytes, id, offset);
  idOffsets.set(id, offset);
  return offset;
}

function writeAscii(view: DataView, text: string, at: number): number {
  for (let index = 0; index < text.length; index++) view.setUint8(at + index, text.charCodeAt(index));
  return at + text.length;
}

/** Declines text that needs an escape or is not ASCII. */
export function writeText(view: DataView, text: unknown, at: number, limit: number): number {
  if (typeof text !== 'string' || at + text.length > limit) return DECLINED;
  const { length } = text;
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index);
    if (code < 0x20 || code > 0x7e || code === 0x22 || code === 0x5c) return DECLINED;
    view.setUint8(at + 1 + index, code);
  }
  view.setUint8(at, 0x22);
  view.setUint8(at + length + 1, 0x22);
  return at + length + 2;
}

export function writeCount(view: DataView, count: unknown, at: number): number {
  if (typeof count !== 'number' || !Number.isSafeInteger(count) || count < 0) return DECLINED;
  if (count < 1e9) return writeDigits(view, count | 0, digitCount(count | 0), at);
  // Two halves keep the arithmetic in 32-bit integers.
  const high = Math.floor(count / 1e9) | 0;
  return writeDigits(view, (count - high * 1e9) | 0, 9, writeDigits(view, high, digitCount(high), at));
}

/** A number of at most three decimals prints as those decimals. Others take ECMAScript's general route. */
export function writeNumber(view: DataView, value: unknown, start: number): number {
  if (typeof value !== 'number' || !Number.isFinite(value)) return DECLINED;
  const size = Math.abs(value);
  const thousandths = Math.round(size * 1000) | 0;
  if (thousandths / 1000 !== size) return writeAscii(view, String(value), start);
  let at = start;
  if (value < 0) view.setUint8(at++, 0x2d);
  const whole = (thousandths / 1000) | 0;
  at = writeDigits(view, whole, digitCount(whole), at);
  if (thousandths === whole * 1000) return at;
  view.setUint8(at, 0x2e);
  at = writeDigits(view, thousandths - whole * 1000, 3, at + 1);
  while (view.getUint8(at - 1) === 0x30) at--;
  return at;
}

function writeDigits(view: DataView, value: number, width: number, at: number): number {
  let rest = value >>> 0;
  for (let index = at + width - 1; index >= at; index--) {
    const next = (rest / 10) >>> 0;
    view.setUint8(index, 0x30 + rest - next * 10);
    rest = next;
  }
  return at + width;
}

function digitCount(value: number): number {
  let digits = 1;
  for (let bound = 10; digits < 9 && value >= bound; bound *= 10) digits++;
  return digits;
}
