import { compile, pieces } from './compile.ts';
import { MAX_LINE_BYTES } from './limits.ts';
import { type Cursor, readCount, readId, readNumber, readText } from './read-values.ts';
import type { AnyShape, Field, ObjectShape } from './shape.ts';
import { LINE, type Line } from './shapes.ts';

/** The decoder reads whole words, so a buffer needs this many spare bytes after its last line. */
export const READ_AHEAD_BYTES = 128;
/** Enough for the longest `type` at the end of a line. */
const LOOK_BACK_BYTES = 64;

type Read = (cursor: Cursor) => unknown;
type ReadLine = (cursor: Cursor, start: number, end: number) => Line | undefined;

const decline = (): undefined => undefined;
const known = new Map<AnyShape, Read>();
let readLine: ReadLine | undefined;

/**
 * Reads the lines that make up nearly all of a log: canonical, well shaped and in plain ASCII. It gives `undefined`
 * for any other, sound or not, and `decodeLine` then has the last word.
 */
export class QuickDecoder implements Cursor {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  at = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** The first newline from `start` and before `limit`, or -1. */
  lineEnd(start: number, limit: number): number {
    const { bytes, view } = this;
    let at = start;
    for (; at < limit; at += 8) {
      // The top bit of a byte survives only if that byte, or one below it, is a newline.
      const low = view.getInt32(at, true) ^ 0x0a0a0a0a;
      const high = view.getInt32(at + 4, true) ^ 0x0a0a0a0a;
      if ((((((low - 0x01010101) | 0) & ~low) | (((high - 0x01010101) | 0) & ~high)) & -0x7f7f7f80) !== 0) break;
    }
    while (at < limit && bytes[at] !== 0x0a) at++;
    return at < limit ? at : -1;
  }

  /** `end` is the place of the line's newline. */
  line(start: number, end: number): Line | undefined {
    if (end - start < LOOK_BACK_BYTES || end - start >= MAX_LINE_BYTES) return undefined;
    readLine ??= lineReader() ?? decline;
    const line = readLine(this, start, end);
    return this.at === end ? line : undefined;
  }
}

/** `type` sorts last in most lines, so their ending picks the variant. The other variants are tried in turn. */
function lineReader(): ReadLine | undefined {
  // The header has a condition beyond its shape.
  const variants = [...LINE.variants].filter(([type]) => type !== 'log.opened');
  const byEnding: string[] = [];
  const byTrial: string[] = [];
  for (const [index, [type, { fields }]] of variants.entries()) {
    const ending = `"type":${JSON.stringify(type)}}`;
    if (fields.at(-1)!.name === 'type') {
      byEnding.push(`if (${matchCode(ending, `end - ${ending.length}`)}) return read${index}(cursor);`);
    } else {
      byTrial.push(`cursor.at = start; line = read${index}(cursor); if (line !== undefined) return line;`);
    }
  }
  const body = `
    const { view } = cursor;
    cursor.at = start;
    ${byEnding.join('')}
    let line;
    ${byTrial.join('')}`;
  return compile<ReadLine>('cursor, start, end', body, readers(variants.map(([, shape]) => shape)));
}

function readers(shapes: readonly AnyShape[]): Record<string, Read> {
  return Object.fromEntries(shapes.map((shape, index) => [`read${index}`, readerOf(shape)]));
}

function readerOf(shape: AnyShape): Read {
  if (!known.has(shape)) known.set(shape, build(shape) ?? decline);
  return known.get(shape)!;
}

function build(shape: AnyShape): Read | undefined {
  switch (shape.kind) {
    case 'id':
      return readId;
    case 'count':
      return readCount;
    case 'number':
      return readNumber;
    case 'text': {
      const { accepts } = shape;
      if (accepts === undefined) return readText;
      return (cursor) => {
        const text = readText(cursor);
        return text !== undefined && accepts(text) ? text : undefined;
      };
    }
    case 'choice':
      return reader(shape.values.map(choiceCode).join(''), []);
    case 'nullable':
      return reader(`${choiceCode(null)} return read0(cursor);`, [shape.inner]);
    case 'list':
      return reader(LIST_CODE, [shape.inner]);
    case 'object':
      return objectReader(shape);
    case 'union':
      return firstThatFits([...shape.variants.values()].map(readerOf));
    case 'params':
      return undefined;
  }
}

function reader(body: string, inner: readonly AnyShape[]): Read | undefined {
  return compile<Read>('cursor', `const { bytes, view } = cursor; ${body}`, readers(inner));
}

function matchCode(text: string, at: string): string {
  return pieces(text)
    .map(({ unit, offset, value }) => `view.get${unit}(${at} + ${offset}, true) === ${value}`)
    .join(' && ');
}

function choiceCode(value: unknown): string {
  const json = JSON.stringify(value);
  return `if (${matchCode(json, 'cursor.at')}) { cursor.at += ${json.length}; return ${json}; }`;
}

const LIST_CODE = `
  if (bytes[cursor.at++] !== 0x5b) return undefined;
  const items = [];
  while (bytes[cursor.at] !== 0x5d) {
    if (items.length > 0 && bytes[cursor.at++] !== 0x2c) return undefined;
    const item = read0(cursor);
    if (item === undefined) return undefined;
    items.push(item);
  }
  cursor.at++;
  return items;`;

function objectReader({ fields }: ObjectShape): Read | undefined {
  const required: string[] = [];
  const additions: string[] = [];
  for (const [index, { name, optional }] of fields.entries()) {
    const key = JSON.stringify(name);
    if (optional) additions.push(`if (member${index} !== undefined) object[${key}] = member${index};`);
    else required.push(`${key}: member${index}`);
  }
  const body = `
    let separator = 0x7b;
    ${fields.map(fieldCode).join('')}
    if (separator === 0x7b || bytes[cursor.at++] !== 0x7d) return undefined;
    const object = { ${required.join(', ')} };
    ${additions.join('')}
    return object;`;
  const shapes = fields.map((field) => field.shape);
  return reader(body, shapes);
}

function fieldCode({ name, optional }: Field, index: number): string {
  const key = `${JSON.stringify(name)}:`;
  return `
    let member${index};
    if (bytes[cursor.at] === separator && ${matchCode(key, 'cursor.at + 1')}) {
      cursor.at += ${key.length + 1};
      member${index} = read${index}(cursor);
      if (member${index} === undefined) return undefined;
      separator = 0x2c;
    } ${optional ? '' : 'else return undefined;'}`;
}

function firstThatFits(variants: readonly Read[]): Read {
  return (cursor) => {
    const start = cursor.at;
    for (const read of variants) {
      cursor.at = start;
      const value = read(cursor);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}
