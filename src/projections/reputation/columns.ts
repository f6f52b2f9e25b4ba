type Column = Uint8Array | Int32Array | Float64Array;

/** A copy of the column with room for `length` cells. Millions of rows as objects would not fit in memory. */
export function widened<Kind extends Column>(column: Kind, length: number): Kind {
  const wider = new (column.constructor as new (length: number) => Kind)(length);
  wider.set(column);
  return wider;
}
