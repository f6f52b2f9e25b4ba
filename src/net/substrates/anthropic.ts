import Anthropic from '@anthropic-ai/sdk';
import type { Ask, Connection } from './model-api.ts';

/** The API wants a limit, and the SDK wants streaming for a much higher one. */
const MAX_TOKENS = 8192;

export function connect(model: string, { baseUrl, key }: Connection): Ask {
  // Given no key, the SDK would look for the user's stored credentials and send them to this URL.
  const client = new Anthropic({ baseURL: baseUrl, apiKey: key ?? 'none', logLevel: 'off' });
  return async ({ prompt, text, signal }) => {
    const { content, stop_reason } = await client.messages.create(
      { model, max_tokens: MAX_TOKENS, system: prompt || undefined, messages: [{ role: 'user', content: text }] },
      { signal },
    );
    if (!Array.isArray(content)) throw new Error('the reply is not a message');
    const whole = stop_reason === null || stop_reason === 'end_turn' || stop_reason === 'stop_sequence';
    return {
      text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      unfinished: whole ? undefined : stop_reason,
    };
  };
}
