import { countOf, listOf, type Protocol, sinceLastTurn, stringOf, textOf } from './protocol.ts';

export const openaiChat: Protocol = {
  title: 'OpenAI chat completions',

  readRequest(body) {
    const messages = listOf(body.messages);
    const { fresh, turns } = sinceLastTurn(messages, ({ role }) => role === 'assistant');
    return {
      tools: listOf(body.tools).flatMap((tool) => stringOf((tool.function ?? tool.custom)?.name) ?? []),
      prompts: messages.filter(({ role }) => role === 'user').map(({ content }) => textOf(content)),
      results: fresh
        .filter(({ role }) => role === 'tool')
        .map((message) => ({ id: stringOf(message.tool_call_id), name: null, text: textOf(message.content) })),
      turns,
    };
  },

  readResponse(event, content) {
    content.model ??= stringOf(event.model);
    content.input_tokens = countOf(event.usage?.prompt_tokens) ?? content.input_tokens;
    content.output_tokens = countOf(event.usage?.completion_tokens) ?? content.output_tokens;
    for (const choice of listOf(event.choices)) {
      if (choice.finish_reason) content.finished = true;
      for (const [position, piece] of listOf((choice.delta ?? choice.message)?.tool_calls).entries()) {
        const place = `${choice.index}/${piece.index ?? position}`;
        let call = content.calls.get(place);
        // Some servers give every call the same index, so a new id starts a new call.
        if (call?.id && piece.id && piece.id !== call.id) {
          content.calls.delete(place);
          content.calls.set(call.id, call);
          call = undefined;
        }
        content.calls.set(place, {
          id: call?.id || stringOf(piece.id),
          name: call?.name || (stringOf((piece.function ?? piece.custom)?.name) ?? ''),
          arguments: (call?.arguments ?? '') + (stringOf(piece.function?.arguments ?? piece.custom?.input) ?? ''),
        });
      }
    }
  },
};
