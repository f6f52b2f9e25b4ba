import { DID_KEY_LENGTH, isDidKey } from '../../log/did-key.ts';

const ID_WORDS = DID_KEY_LENGTH / 8;
const SLOT_BITS = 19;
const MAX_IDS = 1 << (SLOT_BITS - 1);
/** Ids chosen to share a slot cost this many looks each, and are then simply not remembered. */
const MAX_PROBES = 16;

const ascii = new TextDecoder();

// An open-addressed hash table. A slot holds 0, or 1 more than an index into `ids` and `words`.
const slots = new Int32Array(1 << SLOT_BITS);
const words = new Float64Array(MAX_IDS * ID_WORDS);
const ids: string[] = [];

/**
 * The did:key whose bytes start at `start`. The same id comes back as the same string, which saves making it, checking
 * it, and hashing it in every Map that it later meets.
 */
export function idAt(view: DataView, start: number): string | undefined {
  const end = start + DID_KEY_LENGTH;
  const mixed = Math.imul(view.getInt32(end - 8, true), 0x85ebca6b) ^ view.getInt32(end - 4, true);
  const home = Math.imul(mixed, 0x9e3779b1) >>> (32 - SLOT_BITS);
  for (let probe = 0; probe < MAX_PROBES; probe++) {
    const slot = (home + probe) & (slots.length - 1);
    const index = slots[slot]! - 1;
    if (index < 0) return remember(view, start, slot);
    let word = 0;
    while (word < ID_WORDS && words[index * ID_WORDS + word] === view.getFloat64(start + word * 8, true)) word++;
    if (word === ID_WORDS) return ids[index];
  }
  return parse(view, start);
}

function parse(view: DataView, start: number): string | undefined {
  const id = ascii.decode(new Uint8Array(view.buffer, view.byteOffset + start, DID_KEY_LENGTH));
  return isDidKey(id) ? id : undefined;
}

function remember(view: DataView, start: number, slot: number): string | undefined {
  const id = parse(view, start);
  if (id === undefined) return undefined;
  for (let word = 0; word < ID_WORDS; word++) {
    words[ids.length * ID_WORDS + word] = view.getFloat64(start + word * 8, true);
  }
  slots[slot] = ids.push(id);
  if (ids.length === MAX_IDS) {
    slots.fill(0);
    ids.length = 0;
  }
  return id;
}
