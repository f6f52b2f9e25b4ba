/** Whether `limit` of the times, which are in order, already fall in the window that ends at `at`. */
export function windowHolds(
  times: readonly number[] | undefined,
  limit: number,
  windowMs: number,
  at: number,
): boolean {
  if (limit <= 0) return true;
  if (times === undefined || times.length < limit) return false;
  return at - times[times.length - limit]! < windowMs;
}

/** Notes a time, and forgets those that can no longer matter to the limit. */
export function noteTime(times: number[], limit: number, at: number): void {
  times.push(at);
  if (times.length > limit) times.shift();
}
