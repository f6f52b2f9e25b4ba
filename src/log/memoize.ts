/** Remembers up to `limit` results, then starts afresh, so that a stream of new keys cannot fill memory. */
export function memoize<Value>(limit: number, compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key: string): Value => {
    let value = known.get(key);
    if (value !== undefined) return value;
    value = compute(key);
    if (value === undefined) return value;
    if (known.size >= limit) known.clear();
    known.set(key, value);
    return value;
  };
}
