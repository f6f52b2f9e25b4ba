import { CREATED_AT, pieces, type Turn, type TurnWriter } from './turn.ts';

function envelope({ serial, model }: Turn, object: string): object {
  return { id: `chatcmpl-${serial}`, object, created: CREATED_AT, model };
}

function usage({ input_tokens, output_tokens }: Turn): object {
  return { prompt_tokens: input_tokens, completion_tokens: output_tokens, total_tokens: input_tokens + output_tokens };
}

const finishReason = (turn: Turn): string => (turn.calls.length > 0 ? 'tool_calls' : 'stop');

export const writeChat: TurnWriter = {
  whole(turn) {
    const calls = turn.calls.map(({ id, name, arguments: given }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(given) },
    }));
    const message = {
      role: 'assistant',
      content: calls.length > 0 ? turn.text || null : turn.text,
      refusal: null,
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    return {
      ...envelope(turn, 'chat.completion'),
      choices: [{ index: 0, message, logprobs: null, finish_reason: finishReason(turn) }],
      usage: usage(turn),
    };
  },

  events(turn) {
    const head = envelope(turn, 'chat.completion.chunk');
    const chunk = (delta: object, finish_reason: string | null = null): object => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason }],
    });
    return [
      chunk({ role: 'assistant', content: '' }),
      ...pieces(turn.text).map((content) => chunk({ content })),
      ...turn.calls.flatMap(({ id, name, arguments: given }, index) => [
        chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
        ...pieces(JSON.stringify(given)).map((piece) =>
          chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
        ),
      ]),
      chunk({}, finishReason(turn)),
      { ...head, choices: [], usage: usage(turn) },
      '[DONE]',
    ];
  },
};
