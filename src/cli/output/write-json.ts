/** Plain data up to about this many characters goes through `JSON.stringify` in one piece. */
const PIECE_CHARACTERS = 65_536;
const CHARACTERS_PER_VALUE = 16;

/** Writes JSON piece by piece, since a large result may not fit in one string. */
export function writeJson(root: unknown, write: (text: string) => void, indent = ''): void {
  const colon = indent ? ': ' : ':';

  function writeValue(given: unknown, newline: string): void {
    const value = hasToJson(given) ? given.toJSON() : given;
    if (typeof value === 'bigint') write(String(value));
    else if (typeof value === 'object' && value !== null && roomLeft(value, PIECE_CHARACTERS) < 0)
      writeMembers(value, newline);
    else {
      const text = JSON.stringify(value, null, indent) ?? 'null';
      write(indent ? text.replaceAll('\n', newline) : text);
    }
  }

  function writeMembers(value: object, newline: string): void {
    const isList = Symbol.iterator in value && !(value instanceof Map);
    const inner = newline + indent;
    let count = 0;
    const writeMember = (label: string, member: unknown): void => {
      write(`${count++ > 0 ? ',' : ''}${inner}${label}`);
      writeValue(member, inner);
    };
    write(isList ? '[' : '{');
    if (isList) for (const item of value as Iterable<unknown>) writeMember('', item);
    else {
      for (const [key, member] of value instanceof Map ? value : Object.entries(value)) {
        if (member !== undefined) writeMember(JSON.stringify(String(key)) + colon, member);
      }
    }
    write(`${count > 0 ? newline : ''}${isList ? ']' : '}'}`);
  }

  writeValue(root, indent ? '\n' : '');
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof (value as { toJSON?: unknown } | null | undefined)?.toJSON === 'function';
}

/** Negative if the value is larger than `room`, or holds something that `JSON.stringify` cannot write. */
function roomLeft(value: unknown, room: number): number {
  if (typeof value === 'bigint') return -1;
  let left = room - CHARACTERS_PER_VALUE - (typeof value === 'string' ? value.length : 0);
  if (typeof value !== 'object' || value === null) return left;
  if (!Array.isArray(value) && Symbol.iterator in value) return -1;
  const members = Array.isArray(value) ? value : Object.values(value);
  for (let index = 0; index < members.length && left >= 0; index++) left = roomLeft(members[index], left);
  return left;
}
