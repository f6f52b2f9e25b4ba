/** The source of a whole agent that reaches level A: it has one tool, and follows the hook protocol. */
export const TINY_AGENT = `import { execSync } from 'node:child_process';

const { OPENAI_BASE_URL, OPENAI_API_KEY, VACANT_HOOK_URL, VACANT_MODEL, VACANT_PROMPT } = process.env;
const headers = { authorization: \`Bearer \${OPENAI_API_KEY}\`, 'content-type': 'application/json' };
const post = async (url, body) => (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).json();
const report = (event) => post(VACANT_HOOK_URL, event);

const parameters = { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] };
const tools = [{ type: 'function', function: { name: 'shell', description: 'Runs a command', parameters } }];

function shell(command) {
  console.log(\`$ \${command}\`);
  try {
    return execSync(command, { encoding: 'utf8' });
  } catch (error) {
    return error.message;
  }
}

await report({ event: 'session_start' });
await report({ event: 'prompt' });
const messages = [{ role: 'user', content: VACANT_PROMPT }];
for (;;) {
  const reply = await post(\`\${OPENAI_BASE_URL}/chat/completions\`, { model: VACANT_MODEL, messages, tools });
  if (reply.error) throw new Error(reply.error.message);
  const { message } = reply.choices[0];
  messages.push(message);
  if (message.content) console.log(message.content);
  if (!message.tool_calls?.length) break;
  for (const { id, function: call } of message.tool_calls) {
    await report({ event: 'tool', id });
    messages.push({ role: 'tool', tool_call_id: id, content: shell(JSON.parse(call.arguments).command) });
  }
}
`;
