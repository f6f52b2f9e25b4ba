/** The words in which shapes.ts describes a line. The encoder and the decoder both walk these descriptions. */
import { utf8 } from '../../log/bytes.ts';

export const TEXT = 0;
export const ID = 1;
export const COUNT = 2;
export const NUMBER = 3;
export const CHOICE = 4;
export const NULLABLE = 5;
export const LIST = 6;
export const OBJECT = 7;
export const UNION = 8;
export const PARAMS = 9;

/** Bytes known in advance, also as little-endian words so that they are copied and compared four at a time. */
export interface Literal {
  readonly length: number;
  readonly words: Int32Array;
  /** Which bits of the last word count. */
  readonly lastMask: number;
}

export interface Field {
  readonly name: string;
  /** `"name":` */
  readonly key: Literal;
  readonly shape: AnyShape;
  readonly optional: boolean;
}

/** One layout for every kind, which keeps the walkers' property reads cheap. */
export interface AnyShape {
  readonly kind: number;
  /** Completes "… must be". */
  readonly expected: string;
  /** TEXT: a further condition. */
  readonly accepts: ((text: string) => boolean) | undefined;
  /** CHOICE: the values allowed, and their JSON. */
  readonly values: readonly unknown[];
  readonly spellings: readonly Literal[];
  /** NULLABLE and LIST. */
  readonly inner: AnyShape | undefined;
  /** OBJECT, in canonical order. */
  readonly fields: readonly Field[];
  /** UNION, by `type`. */
  readonly variants: ReadonlyMap<unknown, AnyShape> | undefined;
}

export interface Shape<Value> extends AnyShape {
  /** Never set: it makes the compiler hold a shape to exactly its type. */
  readonly describes?: (value: Value) => Value;
}

interface Optional<Value> {
  readonly optional: Shape<Value>;
}

export type Fields<Value> = {
  [Name in keyof Value]-?: undefined extends Value[Name]
    ? Optional<Exclude<Value[Name], undefined>>
    : Shape<Value[Name]>;
};

export function literal(text: string): Literal {
  const bytes = utf8(text);
  const words = new Int32Array(Math.ceil(bytes.length / 4));
  for (const [index, byte] of bytes.entries()) words[index >> 2]! |= byte << ((index & 3) * 8);
  return { length: bytes.length, words, lastMask: (-1 >>> ((words.length * 4 - bytes.length) * 8)) | 0 };
}

function shape<Value>(kind: number, expected: string, parts: Partial<AnyShape> = {}): Shape<Value> {
  const { accepts, values = [], spellings = [], inner, fields = [], variants } = parts;
  return { kind, expected, accepts, values, spellings, inner, fields, variants };
}

export const text: Shape<string> = shape(TEXT, 'a string');
export const id: Shape<string> = shape(ID, 'the did:key of an Ed25519 key');
export const count: Shape<number> = shape(COUNT, 'a whole number from 0 to 2^53 - 1');
export const number: Shape<number> = shape(NUMBER, 'a finite number');
export const flag: Shape<boolean> = choice<boolean>(true, false);
export const params: Shape<Record<string, number | string | boolean>> = shape(
  PARAMS,
  'an object of finite numbers, strings and booleans',
);

export function textThat(expected: string, accepts: (text: string) => boolean): Shape<string> {
  return shape(TEXT, expected, { accepts });
}

export function choice<const Value extends string | number | boolean>(...values: Value[]): Shape<Value> {
  const texts = values.map((value) => JSON.stringify(value));
  return shape(CHOICE, texts.join(' or '), { values, spellings: texts.map(literal) });
}

export function nullable<Value>(inner: Shape<Value>): Shape<Value | null> {
  return shape(NULLABLE, `${inner.expected} or null`, { inner });
}

export function list<Value>(inner: Shape<Value>): Shape<Value[]> {
  return shape(LIST, 'a list', { inner });
}

export function optional<Value>(inner: Shape<Value>): Optional<Value> {
  return { optional: inner };
}

export function object<Value>(members: Fields<Value>): Shape<Value> {
  const described = members as Record<string, AnyShape | { optional: AnyShape }>;
  const fields = Object.keys(described)
    .sort()
    .map((name): Field => {
      const member = described[name]!;
      const key = literal(`${JSON.stringify(name)}:`);
      return { name, key, shape: 'optional' in member ? member.optional : member, optional: 'optional' in member };
    });
  return shape(OBJECT, 'an object', { fields });
}

/** For each `type`, the fields other than `type` itself. */
export type Variants<Value extends { type: string }> = {
  [Type in Value['type']]: Fields<Omit<Extract<Value, { type: Type }>, 'type'>>;
};

export function union<Value extends { type: string }>(table: Variants<Value>): Shape<Value> {
  const variants = new Map<unknown, AnyShape>();
  for (const [type, fields] of Object.entries<object>(table)) {
    variants.set(type, object<{ type: string }>({ ...fields, type: choice(type) }));
  }
  return shape(UNION, 'an object', { variants });
}
