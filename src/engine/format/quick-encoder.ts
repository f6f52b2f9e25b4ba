import { compile, pieces } from './compile.ts';
import type { AnyShape, Field, ObjectShape } from './shape.ts';
import { DECLINED, writeCount, writeId, writeNumber, writeText } from './write-values.ts';

/**
 * Writes a value's canonical JSON at `at` and returns where it stopped. It declines whatever is unusual, sound or not.
 * Strings and lists stop at `limit`; the fixed parts between them may pass it by a little.
 */
export type Write = (view: DataView, value: unknown, at: number, limit: number) => number;

const decline: Write = () => DECLINED;
const known = new Map<AnyShape, Write>();

export function quickEncoder(shape: AnyShape): Write {
  let write = known.get(shape);
  if (write === undefined) {
    write = build(shape) ?? decline;
    known.set(shape, write);
  }
  return write;
}

function build(shape: AnyShape): Write | undefined {
  switch (shape.kind) {
    case 'id':
      return writeId;
    case 'count':
      return writeCount;
    case 'number':
      return writeNumber;
    case 'text': {
      const { accepts } = shape;
      if (accepts === undefined) return writeText;
      return (view, value, at, limit) =>
        typeof value === 'string' && accepts(value) ? writeText(view, value, at, limit) : DECLINED;
    }
    case 'choice':
      return writer(`${shape.values.map(choiceCode).join('')} return ${DECLINED};`);
    case 'nullable':
      return writer(`${choiceCode(null)} return inner(view, value, at, limit);`, { inner: quickEncoder(shape.inner) });
    case 'list':
      return writer(LIST_CODE, { inner: quickEncoder(shape.inner) });
    case 'object':
      return objectWriter(shape);
    case 'union':
      return (view, value, at, limit) => {
        const variant = shape.variants.get((value as { type?: unknown } | null | undefined)?.type);
        return variant === undefined ? DECLINED : quickEncoder(variant)(view, value, at, limit);
      };
    case 'params':
      return undefined;
  }
}

function writer(body: string, scope: object = {}): Write | undefined {
  return compile<Write>('view, value, at, limit', body, scope);
}

function literalCode(text: string): string {
  const stores = pieces(text).map(({ unit, offset, value }) => `view.set${unit}(at + ${offset}, ${value}, true);`);
  return `${stores.join('')} at += ${text.length};`;
}

function choiceCode(value: unknown): string {
  const json = JSON.stringify(value);
  return `if (value === ${json}) { ${literalCode(json)} return at; }`;
}

// In lists and objects every member is written after a comma, and the first comma then becomes the opening bracket.

const LIST_CODE = `
  if (!Array.isArray(value)) return ${DECLINED};
  const start = at;
  for (let index = 0; index < value.length; index++) {
    ${literalCode(',')}
    at = inner(view, value[index], at, limit);
    if (at < 0 || at > limit) return ${DECLINED};
  }
  if (at === start) at++;
  view.setUint8(start, 0x5b);
  ${literalCode(']')}
  return at;`;

function objectWriter({ fields }: ObjectShape): Write | undefined {
  const scope = Object.fromEntries(fields.map((field, index) => [`write${index}`, quickEncoder(field.shape)]));
  const body = `
    if (typeof value !== 'object' || value === null) return ${DECLINED};
    const start = at;
    let member, unwritten = 0;
    for (const name in value) if (value[name] !== undefined) unwritten++;
    ${fields.map(fieldCode).join('')}
    if (unwritten !== 0 || at === start) return ${DECLINED};
    view.setUint8(start, 0x7b);
    ${literalCode('}')}
    return at;`;
  return writer(body, scope);
}

function fieldCode({ name, optional }: Field, index: number): string {
  const key = JSON.stringify(name);
  return `
    member = value[${key}];
    if (${optional ? 'member !== undefined' : 'true'}) {
      ${literalCode(`,${key}:`)}
      at = write${index}(view, member, at, limit);
      if (at < 0) return ${DECLINED};
      unwritten--;
    }`;
}
