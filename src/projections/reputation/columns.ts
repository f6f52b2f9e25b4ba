type Column = Uint8Array | Int32Array | Float64Array;

/** A copy of the column with room for `length` cells. Millions of rows as objects would not fit in memory. */
export function widened<Kind extends Column>(column: Kind, length: number): Kind {
  const wider = new (column.constructor as new (length: number) => Kind)(length);
  wider.set(column);
  return wider;
}

// Making a buffer takes longer than a small weighing spends on using it, so short columns are cut from a common one.
// No part of it is handed out twice.
const SLAB_BYTES = 1 << 16;
let slab = new ArrayBuffer(SLAB_BYTES);
let used = 0;

/** Where in `slab` this many fresh bytes begin, or -1 if they deserve a buffer of their own. */
function reserve(bytes: number): number {
  if (bytes > SLAB_BYTES / 8) return -1;
  const aligned = (bytes + 7) & ~7;
  if (used + aligned > SLAB_BYTES) {
    slab = new ArrayBuffer(SLAB_BYTES);
    used = 0;
  }
  used += aligned;
  return used - aligned;
}

/** A column of zeros. */
export function floats(length: number): Float64Array {
  const start = reserve(length * Float64Array.BYTES_PER_ELEMENT);
  return start < 0 ? new Float64Array(length) : new Float64Array(slab, start, length);
}

export function integers(length: number): Int32Array {
  const start = reserve(length * Int32Array.BYTES_PER_ELEMENT);
  return start < 0 ? new Int32Array(length) : new Int32Array(slab, start, length);
}
