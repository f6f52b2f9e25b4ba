import type { Worker } from './choose-worker.ts';

/** Runs in the fence. It makes one model call, and writes the reply to a file. `fetch` would give up on a slow model. */
const SOURCE = String.raw`
const { mkdirSync, writeFileSync } = require('node:fs');
const { provider, model, system, file, isProse } = JSON.parse(process.argv[1]);
const { VACANT_HOOK_URL, VACANT_PROMPT, VACANT_PROXY_URL, VACANT_TOKEN } = process.env;
const post = (url, body, headers) => new Promise((resolve, reject) => {
  const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
  require('node:http').request(url, options, (response) => resolve(require('node:stream/consumers').json(response)))
    .on('error', reject).end(JSON.stringify(body));
});
async function ask() {
  const user = { role: 'user', content: VACANT_PROMPT };
  const reply = provider === 'anthropic'
    ? await post(VACANT_PROXY_URL + '/v1/messages', { model, system, max_tokens: 8192, messages: [user] },
        { 'x-api-key': VACANT_TOKEN, 'anthropic-version': '2023-06-01' })
    : await post(VACANT_PROXY_URL + '/v1/chat/completions', { model, messages: [{ role: 'system', content: system }, user] },
        { authorization: 'Bearer ' + VACANT_TOKEN });
  if (reply.error) throw new Error(reply.error.message);
  return reply.choices ? reply.choices[0].message.content ?? '' : reply.content.map((part) => part.text ?? '').join('');
}
(async () => {
  for (const event of ['session_start', 'prompt']) await post(VACANT_HOOK_URL, { event });
  const text = (await ask()).replace(/^\s*<think>[^]*?<\/think>\s*/, '');
  const [, lead, fence, block, tail] = /^\s*(\p{Lu}[^\n]*[:.!]\s*\n)?(\x60{3,})[^\n\x60]*\n([^]*\n)\2(\s[^]*)?$/u.exec(text) ?? [];
  const isWrapper = fence && !block.includes(fence) && !(isProse && (lead || tail?.trim()));
  mkdirSync(require('node:path').dirname(file), { recursive: true });
  writeFileSync(file, isWrapper ? block : text);
})().catch((error) => { console.error(error.message); process.exitCode = 1; });
`;

export function answeringCommand({ provider, model, prompt }: Worker, file: string): string[] {
  const system = `${prompt}\n\nYour reply is saved as ${file} and then checked. Reply with that file's content alone.`;
  // In a document, the words around a code block belong to the answer.
  const isProse = /(?:\.(?:md|mdx|markdown|rst|txt)|README)$/i.test(file);
  return [process.execPath, '-e', SOURCE, JSON.stringify({ provider, model, system: system.trim(), file, isProse })];
}
