import { isDidKey } from '../../log/did-key.ts';
import type { AnyShape, ObjectShape } from './shape.ts';
import { quote, ShapeError } from './shape-error.ts';

type Path = readonly (string | number)[];

const LONE_SURROGATE = /\p{Cs}/u;

/** Throws a ShapeError unless the value has the shape. This is the definition; the quick codecs only shortcut it. */
export function checkShape(shape: AnyShape, value: unknown, path: Path = []): void {
  if (shape.kind === 'nullable') {
    if (value !== null) checkShape(shape.inner, value, path);
  } else if (shape.kind === 'list' && Array.isArray(value)) {
    for (const [index, item] of value.entries()) checkShape(shape.inner, item, [...path, index]);
  } else if (shape.kind === 'object' && isObject(value)) {
    checkFields(shape, value, path);
  } else if (shape.kind === 'union' && isObject(value)) {
    const variant = shape.variants.get(value.type);
    if (variant === undefined) throw new ShapeError('unknown_type', `has the unknown type ${quote(value.type)}`, path);
    checkFields(variant, value, path);
  } else if (!fitsLeaf(shape, value)) {
    const broken = typeof value === 'string' && !isUnicode(value);
    throw new ShapeError('wrong_type', broken ? 'holds a lone surrogate' : `must be ${shape.expected}`, path);
  }
}

function checkFields({ fields }: ObjectShape, value: Record<string, unknown>, path: Path): void {
  for (const [name, member] of Object.entries(value)) {
    if (member === undefined || fields.some((field) => field.name === name)) continue;
    throw new ShapeError('unknown_field', `has the unknown field ${quote(name)}`, path);
  }
  for (const { name, shape, optional } of fields) {
    const member = Object.hasOwn(value, name) ? value[name] : undefined;
    if (member !== undefined) checkShape(shape, member, [...path, name]);
    else if (!optional) throw new ShapeError('missing_field', 'is missing', [...path, name]);
  }
}

function fitsLeaf(shape: AnyShape, value: unknown): boolean {
  switch (shape.kind) {
    case 'text':
      return typeof value === 'string' && isUnicode(value) && shape.accepts?.(value) !== false;
    case 'id':
      return typeof value === 'string' && isDidKey(value);
    case 'count':
      return Number.isSafeInteger(value) && (value as number) >= 0;
    case 'number':
      return Number.isFinite(value);
    case 'choice':
      return shape.values.includes(value);
    case 'params':
      return isObject(value) && Object.entries(value).flat().every(isScalar);
    default:
      return false;
  }
}

function isUnicode(text: string): boolean {
  return !LONE_SURROGATE.test(text);
}

function isScalar(value: unknown): boolean {
  return typeof value === 'string' ? isUnicode(value) : typeof value === 'boolean' || Number.isFinite(value);
}

/** Not a list, Date or Map, whose JSON is not their fields. */
function isObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}
