import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Profile } from './events.ts';

/** The hex SHA-256 of a text, which stands for it in a log. */
export function digestOf(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

export interface ProfileSpec {
  prompt?: string;
  tools?: string[];
  substrates?: string[];
  capabilities?: string[];
}

export function makeProfile({
  prompt = '',
  tools = [],
  substrates = ['mock'],
  capabilities = [],
}: ProfileSpec = {}): Profile {
  return { prompt_sha256: digestOf(prompt), tools, substrates, capabilities };
}
