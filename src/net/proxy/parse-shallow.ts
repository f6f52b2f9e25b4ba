/** Deeper values would overflow the stack of whatever copies or prints them. */
export const MAX_DEPTH = 64;

/** The value of JSON text; undefined when it is not JSON or nests too deeply. */
export function parseShallow(text: string): unknown {
  try {
    const value = JSON.parse(text);
    return fits(value, MAX_DEPTH) ? value : undefined;
  } catch {
    return undefined;
  }
}

function fits(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((member) => fits(member, depth - 1));
}
