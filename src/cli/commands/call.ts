import { openCaller } from '../../net/actions/caller.ts';
import { checkTextLength, MAX_TEXT_BYTES } from '../../net/calls/call-handler.ts';
import { argument, defineCommand, flag } from '../command.ts';
import { utf8Text } from '../options/profile.ts';
import { sendOptionsOf, sendParams } from '../options/sending.ts';
import { actorFlag, siteOf } from '../options/site.ts';
import { callOutcome } from '../views/call-result.ts';

export default defineCommand({
  details:
    'Signs the request, checks the signed answer, and logs both. Retries send the same request, so nothing runs ' +
    'twice. Exit 1 if another key answers, the call is refused or the work fails.',
  examples: [
    'vacant call alice capability/echo hello --endpoint http://localhost:8443',
    'git diff | vacant call reviewer capability/review - --name bob | jq -r .response',
  ],
  params: {
    callee: argument.text('vacant', 'A vacant id or local name'),
    capability: argument.text('capability', 'What to ask for'),
    text: argument.text('text', 'The content, or - to read it from stdin', { default: '' }),
    name: actorFlag,
    substrate: flag.text('substrate', 'The substrate that must answer', { placeholder: 'NAME' }),
    ...sendParams,
  },
  async run(values, context) {
    const { callee, capability, name, substrate, registry } = values;
    const text = values.text === '-' ? await readStdin() : values.text;
    const caller = await openCaller(siteOf(context, registry), name);
    context.defer(() => caller.close());
    return callOutcome(await caller.call(callee, capability, text, { ...sendOptionsOf(values), substrate }));
  },
});

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_TEXT_BYTES) checkTextLength(Buffer.concat(chunks).toString());
  }
  return utf8Text(Buffer.concat(chunks), 'stdin');
}
