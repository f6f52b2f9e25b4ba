import { utf8 } from './bytes.ts';

// Written out because Node 20's `atob` takes several microseconds a signature and forgives many spellings.
const DIGITS = utf8('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/');
const VALUES = Int8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(code));
const PAD = 0x3d;

/** Padded standard base64, for short values such as hashes and signatures. */
export function toBase64(bytes: Uint8Array): string {
  const codes: number[] = [];
  for (let at = 0; at < bytes.length; at += 3) {
    const left = bytes.length - at;
    const bits = (bytes[at]! << 16) | (left > 1 ? bytes[at + 1]! << 8 : 0) | (left > 2 ? bytes[at + 2]! : 0);
    codes.push(
      DIGITS[bits >> 18]!,
      DIGITS[(bits >> 12) & 63]!,
      left > 1 ? DIGITS[(bits >> 6) & 63]! : PAD,
      left > 2 ? DIGITS[bits & 63]! : PAD,
    );
  }
  return String.fromCharCode(...codes);
}

/** Accepts only the spelling that `toBase64` gives, so no changed character can leave the value as it was. */
export function fromBase64(text: string): Uint8Array | undefined {
  const bytes = new Uint8Array(Math.max(0, base64Length(text)));
  return readBase64(text, bytes, 0) ? bytes : undefined;
}

/** How many bytes the text stands for, if it is base64. */
export function base64Length(text: string): number {
  const { length } = text;
  return (length >> 2) * 3 - (text.charCodeAt(length - 1) !== PAD ? 0 : text.charCodeAt(length - 2) !== PAD ? 1 : 2);
}

/** As `fromBase64`, into `target` from `start` on. Returns whether the text was sound. */
export function readBase64(text: string, target: Uint8Array, start: number): boolean {
  if (text.length % 4 !== 0) return false;
  const end = start + base64Length(text);
  // A bad digit is -1, which makes its group and then this negative. A branch on each digit would be slow.
  let faults = 0;
  let index = 0;
  let at = start;
  for (; at + 3 <= end; at += 3, index += 4) {
    const bits = (pairAt(text, index) << 12) | pairAt(text, index + 2);
    faults |= bits;
    target[at] = bits >> 16;
    target[at + 1] = bits >> 8;
    target[at + 2] = bits;
  }
  if (at === end) return faults >= 0;
  const twoLeft = at + 2 === end;
  const bits = (pairAt(text, index) << 6) | (twoLeft ? digitAt(text, index + 2) : 0);
  target[at] = bits >> 10;
  if (twoLeft) target[at + 1] = bits >> 2;
  return (faults | bits) >= 0 && (bits & (twoLeft ? 0x3 : 0x3ff)) === 0;
}

function pairAt(text: string, index: number): number {
  return (digitAt(text, index) << 6) | digitAt(text, index + 1);
}

function digitAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  return code < VALUES.length ? VALUES[code]! : -1;
}
