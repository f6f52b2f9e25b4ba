import { contentDigest } from '../../store/content-store.ts';
import { ECHO } from '../../store/create-identity.ts';
import type { Substrate } from '../calls/substrate.ts';

export const MOCK = 'mock';
const QUOTED_CHARACTERS = 200;

export function isMock(name: string): boolean {
  return name.split(':', 1)[0] === MOCK;
}

/** Stands in for a model. Its whole name is its seed, so `mock:a` and `mock:b` differ and each repeats itself. */
export function mockSubstrate(name: string): Substrate {
  return {
    name,
    paid: false,
    answer({ capability, prompt, text }) {
      if (capability === ECHO) return { text };
      const mark = contentDigest(JSON.stringify([name, prompt, capability, text])).slice(0, 8);
      const quoted = Array.from(text.slice(0, 2 * QUOTED_CHARACTERS)).slice(0, QUOTED_CHARACTERS);
      return { text: `Mock answer ${mark} for ${capability}: ${quoted.join('')}` };
    },
  };
}
