const encoder = new TextEncoder();
const HEX_DIGITS = encoder.encode('0123456789abcdef');

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export function equalBytes(left: Uint8Array, right: Uint8Array): boolean {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) if (left[index] !== right[index]) return false;
  return true;
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** For short values such as digests. The result is one flat string, which is cheap to keep and to compare. */
export function toHex(bytes: Uint8Array): string {
  const codes: number[] = [];
  for (const byte of bytes) codes.push(HEX_DIGITS[byte >> 4]!, HEX_DIGITS[byte & 15]!);
  return String.fromCharCode(...codes);
}
