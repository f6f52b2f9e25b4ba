import { countOf, listOf, type Protocol, sinceLastTurn, stringOf, textOf, type Wire } from './protocol.ts';

const isCall = (item: Wire): boolean => /_call$/.test(stringOf(item.type) ?? '');
const isResult = (item: Wire): boolean => /_output$/.test(stringOf(item.type) ?? '');
const byModel = (item: Wire): boolean => item.role === 'assistant' || item.type === 'reasoning' || isCall(item);

export const openaiResponses: Protocol = {
  title: 'OpenAI Responses',

  readRequest(body) {
    const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : listOf(body.input);
    const { fresh, turns } = sinceLastTurn(items, byModel);
    return {
      // Codex lists some tools in an input item.
      tools: [body, ...items].flatMap(({ tools }) => listOf(tools)).flatMap((tool) => stringOf(tool.name) ?? []),
      prompts: items.filter(({ role }) => role === 'user').map(({ content }) => textOf(content)),
      results: fresh
        .filter(isResult)
        .map((item) => ({ id: stringOf(item.call_id), name: null, text: textOf(item.output) })),
      turns,
    };
  },

  readResponse(event, content) {
    const response = event.response ?? event;
    content.model ??= stringOf(response.model);
    content.input_tokens = countOf(response.usage?.input_tokens) ?? content.input_tokens;
    content.output_tokens = countOf(response.usage?.output_tokens) ?? content.output_tokens;
    if (event.type === 'response.completed' || ['completed', 'incomplete'].includes(response.status)) {
      content.finished = true;
    }
    for (const item of listOf(event.type === 'response.output_item.done' ? [event.item ?? null] : response.output)) {
      // A tool that the upstream runs itself has no call_id.
      if (!isCall(item) || typeof item.call_id !== 'string') continue;
      const given = item.arguments ?? item.input ?? item.action ?? item.operation ?? {};
      content.calls.set(item.call_id, {
        id: item.call_id,
        name: stringOf(item.name) ?? item.type.replace(/_call$/, ''),
        arguments: stringOf(given) ?? JSON.stringify(given),
      });
    }
  },
};
