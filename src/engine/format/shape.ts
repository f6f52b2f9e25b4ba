/** The words in which shapes.ts describes a line. The encoder and the decoder both walk these descriptions. */

export interface Field {
  readonly name: string;
  readonly shape: AnyShape;
  readonly optional: boolean;
}

/** `expected` completes "… must be". */
export type AnyShape = { readonly expected: string } & (
  | { readonly kind: 'id' | 'count' | 'number' | 'params' }
  | { readonly kind: 'text'; readonly accepts?: (text: string) => boolean }
  | { readonly kind: 'choice'; readonly values: readonly unknown[] }
  | { readonly kind: 'nullable' | 'list'; readonly inner: AnyShape }
  | { readonly kind: 'object' /** In canonical order. */; readonly fields: readonly Field[] }
  | { readonly kind: 'union'; readonly variants: ReadonlyMap<unknown, ObjectShape> }
);

export type ObjectShape = Extract<AnyShape, { kind: 'object' }>;

/** `describes` is never set: it makes the compiler hold a shape to exactly its type. */
export type Shape<Value> = AnyShape & { readonly describes?: (value: Value) => Value };

interface Optional<Value> {
  readonly optional: Shape<Value>;
}

export type Fields<Value> = {
  [Name in keyof Value]-?: undefined extends Value[Name]
    ? Optional<Exclude<Value[Name], undefined>>
    : Shape<Value[Name]>;
};

export const text: Shape<string> = { kind: 'text', expected: 'a string' };
export const id: Shape<string> = { kind: 'id', expected: 'the did:key of an Ed25519 key' };
export const count: Shape<number> = { kind: 'count', expected: 'a whole number from 0 to 2^53 - 1' };
export const number: Shape<number> = { kind: 'number', expected: 'a finite number' };
export const flag: Shape<boolean> = choice<boolean>(true, false);
export const params: Shape<Record<string, number | string | boolean>> = {
  kind: 'params',
  expected: 'an object of finite numbers, strings and booleans',
};

export function textThat(expected: string, accepts: (text: string) => boolean): Shape<string> {
  return { kind: 'text', expected, accepts };
}

export function choice<const Value extends string | number | boolean>(...values: Value[]): Shape<Value> {
  return { kind: 'choice', expected: values.map((value) => JSON.stringify(value)).join(' or '), values };
}

export function nullable<Value>(inner: Shape<Value>): Shape<Value | null> {
  return { kind: 'nullable', expected: `${inner.expected} or null`, inner };
}

export function list<Value>(inner: Shape<Value>): Shape<Value[]> {
  return { kind: 'list', expected: 'a list', inner };
}

export function optional<Value>(inner: Shape<Value>): Optional<Value> {
  return { optional: inner };
}

export function object<Value>(members: Fields<Value>): Shape<Value> & ObjectShape {
  const described = members as Record<string, AnyShape | { optional: AnyShape }>;
  const fields = Object.keys(described)
    .sort()
    .map((name): Field => {
      const member = described[name]!;
      return { name, shape: 'optional' in member ? member.optional : member, optional: 'optional' in member };
    });
  return { kind: 'object', expected: 'an object', fields };
}

/** For each `type`, the fields other than `type` itself. */
export type Variants<Value extends { type: string }> = {
  [Type in Value['type']]: Fields<Omit<Extract<Value, { type: Type }>, 'type'>>;
};

export type UnionShape<Value> = Shape<Value> & { kind: 'union' };

export function union<Value extends { type: string }>(table: Variants<Value>): UnionShape<Value> {
  const variants = new Map<unknown, ObjectShape>();
  for (const [type, fields] of Object.entries<object>(table)) {
    variants.set(type, object<{ type: string }>({ ...fields, type: choice(type) }));
  }
  return { kind: 'union', expected: 'an object', variants };
}
