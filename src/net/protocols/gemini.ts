import { countOf, listOf, type Protocol, sinceLastTurn, stringOf, textOf } from './protocol.ts';

export const gemini: Protocol = {
  title: 'Gemini',

  readRequest(body) {
    const contents = listOf(body.contents);
    const { fresh, turns } = sinceLastTurn(contents, ({ role }) => role === 'model');
    return {
      tools: listOf(body.tools)
        .flatMap((tool) => listOf(tool.functionDeclarations ?? tool.function_declarations))
        .flatMap(({ name }) => stringOf(name) ?? []),
      prompts: contents.filter(({ role }) => role !== 'model').flatMap(({ parts }) => textOf(parts) || []),
      results: fresh
        .flatMap(({ parts }) => listOf(parts))
        .flatMap((part) => part.functionResponse ?? part.function_response ?? [])
        .map(({ id, name, response }) => ({
          id: stringOf(id),
          name: stringOf(name),
          text: stringOf(response?.output) ?? JSON.stringify(response ?? {}),
        })),
      turns,
    };
  },

  readResponse(event, content) {
    content.model ??= stringOf(event.modelVersion);
    const usage = event.usageMetadata;
    content.input_tokens = countOf(usage?.promptTokenCount) ?? content.input_tokens;
    const written = countOf(usage?.candidatesTokenCount);
    const thought = countOf(usage?.thoughtsTokenCount);
    if (written !== null || thought !== null) content.output_tokens = (written ?? 0) + (thought ?? 0);
    if (event.promptFeedback?.blockReason) content.finished = true;
    for (const candidate of listOf(event.candidates)) {
      if (candidate.finishReason) content.finished = true;
      for (const { functionCall } of listOf(candidate.content?.parts)) {
        if (!functionCall) continue;
        content.calls.set(content.calls.size, {
          id: stringOf(functionCall.id),
          name: stringOf(functionCall.name) ?? '',
          arguments: JSON.stringify(functionCall.args ?? {}),
        });
      }
    }
  },
};
