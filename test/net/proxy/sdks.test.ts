import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import { KEY, proxyTo, scripted } from './rig.ts';

const TEXT = 'I will write both files, 先寫這個 🙂, and then I will check them with care.';
const CALLS = [
  { id: 'call_a', name: 'write', arguments: { path: 'a.txt', content: `line "one"\n${'é🙂'.repeat(60)}` } },
  { id: 'call_b', name: 'list', arguments: {} },
];

const openai = (env) => new OpenAI({ baseURL: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY, maxRetries: 0 });

// Each has the maker's SDK take one turn, answer its tool calls, and return what it made of that turn.
const conversations = {
  async 'openai-chat'(env, stream) {
    const { completions } = openai(env).chat;
    const ask = (body) => (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
    const messages = [{ role: 'user', content: 'Go' }];
    const { message } = (await ask({ model: 'm', messages })).choices[0];
    const results = message.tool_calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'ok' }));
    await ask({ model: 'm', messages: [...messages, message, ...results] });
    return [message.content, message.tool_calls.map((call) => JSON.parse(call.function.arguments))];
  },

  async 'openai-responses'(env, stream) {
    const { responses } = openai(env);
    const ask = (body) => (stream ? responses.stream(body).finalResponse() : responses.create(body));
    const { output, output_text } = await ask({ model: 'm', input: 'Go' });
    const calls = output.filter(({ type }) => type === 'function_call');
    const results = calls.map(({ call_id }) => ({ type: 'function_call_output', call_id, output: 'ok' }));
    await ask({ model: 'm', input: [{ role: 'user', content: 'Go' }, ...output, ...results] });
    return [output_text, calls.map((call) => JSON.parse(call.arguments))];
  },

  async 'anthropic-messages'(env, stream) {
    const { messages } = new Anthropic({
      baseURL: env.ANTHROPIC_BASE_URL,
      apiKey: env.ANTHROPIC_API_KEY,
      authToken: null,
    });
    const ask = (body) => (stream ? messages.stream(body).finalMessage() : messages.create(body));
    const body = { model: 'm', max_tokens: 99, messages: [{ role: 'user', content: 'Go' }] };
    const { content } = await ask(body);
    const [said, ...calls] = content;
    const results = calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: 'ok' }));
    await ask({
      ...body,
      messages: [...body.messages, { role: 'assistant', content }, { role: 'user', content: results }],
    });
    return [said.text, calls.map(({ input }) => input)];
  },

  async gemini(env, stream) {
    const httpOptions = { baseUrl: env.GOOGLE_GEMINI_BASE_URL };
    const chat = new GoogleGenAI({ vertexai: false, apiKey: env.GEMINI_API_KEY, httpOptions }).chats.create({
      model: 'm',
    });
    async function ask(message) {
      const chunks = stream ? await chat.sendMessageStream({ message }) : [await chat.sendMessage({ message })];
      const parts = [];
      for await (const chunk of chunks) parts.push(...chunk.candidates[0].content.parts);
      return parts;
    }
    const parts = await ask('Go');
    const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
    await ask(calls.map(({ id, name }) => ({ functionResponse: { id, name, response: { output: 'ok' } } })));
    return [parts.map(({ text }) => text ?? '').join(''), calls.map(({ args }) => args)];
  },
};

describe.each(Object.keys(conversations))('%s', (protocol) => {
  test.each([true, false])("the maker's SDK talks to the scripted model, streaming: %s", async (stream) => {
    const model = await scripted([{ text: TEXT, calls: CALLS, input_tokens: 11, output_tokens: 7 }, 'Done']);
    const proxy = await proxyTo(model.url);
    expect(await conversations[protocol](proxy.env, stream)).toEqual([TEXT, CALLS.map((call) => call.arguments)]);

    const answers = CALLS.map(({ id }) => ({ id }));
    const common = { kind: 'call', protocol, model: 'm', outcome: 'answered', status: 200, upstream: model.url };
    expect(await proxy.drain()).toMatchObject([
      { ...common, input_tokens: 11, output_tokens: 7, issued: CALLS, answers: [], turns: 0 },
      { ...common, issued: [], answers, turns: 1 },
    ]);
    expect(model.requests[1]).toMatchObject({ stream, prompts: ['Go'], results: [{ text: 'ok' }, { text: 'ok' }] });
    const sent = JSON.stringify(model.requests[1].headers);
    expect(sent).toContain(KEY);
    expect(sent).not.toContain(proxy.token);
  });
});

test('listings and token counts are relayed, and are no calls', async () => {
  const proxy = await proxyTo((await scripted([])).url, { maxRequests: 0 });
  expect((await openai(proxy.env).models.list()).data[0].id).toBe('scripted');
  expect((await proxy.send('/v1/messages/count_tokens')).status).toBe(200);
  expect((await proxy.drain()).map(({ kind }) => kind)).toEqual(['lookup', 'lookup']);
});
