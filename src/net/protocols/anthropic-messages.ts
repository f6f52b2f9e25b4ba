import { countOf, listOf, type Protocol, sinceLastTurn, stringOf, textOf } from './protocol.ts';

export const anthropicMessages: Protocol = {
  title: 'Anthropic Messages',

  readRequest(body) {
    const messages = listOf(body.messages);
    const { fresh, turns } = sinceLastTurn(messages, ({ role }) => role === 'assistant');
    return {
      tools: listOf(body.tools).flatMap((tool) => stringOf(tool.name) ?? []),
      prompts: messages.filter(({ role }) => role === 'user').flatMap(({ content }) => textOf(content) || []),
      results: fresh
        .flatMap(({ content }) => listOf(content))
        .filter(({ type }) => type === 'tool_result')
        .map((block) => ({ id: stringOf(block.tool_use_id), name: null, text: textOf(block.content) })),
      turns,
    };
  },

  readResponse(event, content) {
    const { model, usage } = event.message ?? event;
    content.model ??= stringOf(model);
    const uncached = countOf(usage?.input_tokens);
    if (uncached !== null) {
      const cached = (countOf(usage.cache_read_input_tokens) ?? 0) + (countOf(usage.cache_creation_input_tokens) ?? 0);
      // Counts are cumulative, and a later event may leave the cached ones out.
      content.input_tokens = Math.max(content.input_tokens ?? 0, uncached + cached);
    }
    content.output_tokens = countOf(usage?.output_tokens) ?? content.output_tokens;
    if (event.type === 'message' || event.type === 'message_stop') content.finished = true;

    for (const [position, block] of listOf(event.content_block ? [event.content_block] : event.content).entries()) {
      if (block.type !== 'tool_use') continue;
      const input = JSON.stringify(block.input ?? {});
      content.calls.set(event.index ?? position, {
        id: stringOf(block.id),
        name: stringOf(block.name) ?? '',
        arguments: input === '{}' ? '' : input,
      });
    }
    const call = content.calls.get(event.index);
    if (call) call.arguments += stringOf(event.delta?.partial_json) ?? '';
  },
};
