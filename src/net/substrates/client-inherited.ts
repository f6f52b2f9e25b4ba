import type { Substrate } from '../calls/substrate.ts';

export const CLIENT_INHERITED = 'client-inherited';

/**
 * An answer that a client's model has already given. Both names are the client's own claims. A colon in the first would
 * pass off part of it as the model.
 */
export function inheritedSubstrate(client: string, model: string, text: string): Substrate {
  const name = `${CLIENT_INHERITED}:${namePart(client.replaceAll(':', '-'), 64)}:${namePart(model, 116)}`;
  return { name, paid: false, answer: () => ({ text }) };
}

function namePart(text: string, length: number): string {
  const kept = text.trim().slice(0, length);
  return kept.replace(/[\s\p{C}]+/gu, '-') || 'unknown';
}
