import type { Profile } from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';

const MAX_NAME_LENGTH = 200;
const MAX_LIST_LENGTH = 1000;
const SHA256_HEX = /^[0-9a-f]{64}$/;

export function isName(name: string): boolean {
  return typeof name === 'string' && name.length > 0 && name.length <= MAX_NAME_LENGTH;
}

function isNameList(names: readonly string[]): boolean {
  if (names.length > MAX_LIST_LENGTH || !names.every(isName)) return false;
  return names.length < 2 || new Set(names).size === names.length;
}

export function checkProfile(profile: Profile, subject: string): Refusal | undefined {
  if (!isNameList(profile.tools) || !isNameList(profile.substrates) || !isNameList(profile.capabilities)) {
    return refuse('bad_name', subject);
  }
  if (profile.substrates.length === 0 || !SHA256_HEX.test(profile.prompt_sha256)) return refuse('bad_profile', subject);
  return undefined;
}

export function isSubset(part: readonly string[], whole: readonly string[]): boolean {
  return part.every((name) => whole.includes(name));
}

export function isSameSet(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && isSubset(a, b);
}

/** An accepted name also covers its refinements: `client-inherited` accepts `client-inherited:editor:model`. */
export function acceptsSubstrate(accepted: readonly string[], substrate: string): boolean {
  return accepted.includes(substrate) || accepted.some((name) => substrate.startsWith(`${name}:`));
}
