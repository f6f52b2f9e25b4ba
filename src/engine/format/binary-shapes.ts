/** Hashes and signatures as text. A regular expression branches on each random digit, and takes several times as long. */
import { base64Length, readBase64 } from '../../log/base64.ts';
import { type Shape, textThat } from './shape.ts';

const DIGEST_DIGITS = 64;
const IS_HEX = Uint8Array.from({ length: 128 }, (_, code) => Number(/[0-9a-f]/.test(String.fromCharCode(code))));

export function base64Of(bytes: number): Shape<string> {
  const scratch = new Uint8Array(bytes);
  return textThat(`${bytes} bytes in base64`, (text) => base64Length(text) === bytes && readBase64(text, scratch, 0));
}

export const digest: Shape<string> = textThat('a SHA-256 digest in lower-case hex', (text) => {
  if (text.length !== DIGEST_DIGITS) return false;
  let sound = 1;
  for (let index = 0; index < DIGEST_DIGITS; index++) sound &= IS_HEX[text.charCodeAt(index)] ?? 0;
  return sound === 1;
});
