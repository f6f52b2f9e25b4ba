/**
 * Helpers for the quick codecs, which are compiled from the table of shapes. A function for each shape runs about
 * three times as fast as one that walks them all. Only names and values from shapes.ts reach the compiled text.
 */
import { utf8 } from '../../log/bytes.ts';

/** A page reports every attempt as a violation, so one refusal is the last. */
let forbidden = false;

/** `undefined` where a page's content security policy forbids compiling; the slow route then does all the work. */
export function compile<Compiled>(parameters: string, body: string, scope: object): Compiled | undefined {
  if (forbidden) return undefined;
  try {
    return new Function(...Object.keys(scope), `'use strict'; return (${parameters}) => {${body}}`)(
      ...Object.values(scope),
    );
  } catch (error) {
    if (!(error instanceof EvalError)) throw error;
    forbidden = true;
    return undefined;
  }
}

export interface Piece {
  /** As in DataView's `getFloat64` and `setFloat64`. */
  unit: 'Float64' | 'Int32' | 'Uint8';
  offset: number;
  value: number;
}

/**
 * Covers ASCII text with the widest little-endian reads that fit; the last may overlap the one before. Eight such
 * bytes never spell NaN or zero, so doubles copy and compare them exactly.
 */
export function pieces(text: string): Piece[] {
  const view = new DataView(utf8(text).buffer);
  const length = view.byteLength;
  const [unit, width] =
    length >= 8 ? (['Float64', 8] as const) : length >= 4 ? (['Int32', 4] as const) : (['Uint8', 1] as const);
  return Array.from({ length: Math.ceil(length / width) }, (_, index) => {
    const offset = Math.min(index * width, length - width);
    return { unit, offset, value: view[`get${unit}`](offset, true) };
  });
}
