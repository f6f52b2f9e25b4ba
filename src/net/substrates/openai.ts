import OpenAI from 'openai';
import type { Ask, Connection } from './model-api.ts';

/** Chat Completions, which every compatible server speaks. */
export function connect(model: string, { baseUrl, key }: Connection): Ask {
  // The SDK insists on a key, and a local server ignores it.
  const client = new OpenAI({ baseURL: baseUrl, apiKey: key ?? 'none', adminAPIKey: null, logLevel: 'off' });
  return async ({ prompt, text, signal }) => {
    const system = prompt === '' ? [] : [{ role: 'system', content: prompt } as const];
    const messages = [...system, { role: 'user', content: text } as const];
    const choice = (await client.chat.completions.create({ model, messages }, { signal })).choices?.[0];
    if (choice?.message === undefined) throw new Error('the reply is no chat completion; the URL usually ends in /v1');
    const { message, finish_reason } = choice;
    const cut = finish_reason === 'length' || finish_reason === 'content_filter';
    return { text: message.content ?? message.refusal ?? '', unfinished: cut ? finish_reason : undefined };
  };
}
