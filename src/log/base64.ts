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
  if (text.length % 4 !== 0) return undefined;
  const digits = text.length - (text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0);
  const bytes = new Uint8Array(Math.floor((digits * 3) / 4));
  let bits = 0;
  let held = 0;
  let at = 0;
  for (let index = 0; index < digits; index++) {
    const value = VALUES[text.charCodeAt(index)] ?? -1;
    if (value < 0) return undefined;
    bits = (bits << 6) | value;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes[at++] = bits >> held;
    bits &= (1 << held) - 1;
  }
  return bits === 0 ? bytes : undefined;
}
