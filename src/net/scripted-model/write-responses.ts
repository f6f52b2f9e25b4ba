import { CREATED_AT, pieces, type Turn, type TurnWriter } from './turn.ts';

type Item =
  | { type: 'message'; id: string; status: string; role: 'assistant'; content: [{ text: string }] }
  | { type: 'custom_tool_call'; id: string; status: string; call_id: string; name: string; input: string }
  | { type: 'function_call'; id: string; status: string; call_id: string; name: string; arguments: string };

function items({ serial, text, calls }: Turn): Item[] {
  const status = 'completed';
  const part = { type: 'output_text', text, annotations: [], logprobs: [] };
  const message: Item = { type: 'message', id: `msg_${serial}`, status, role: 'assistant', content: [part] };
  const called = calls.map(({ id, name, arguments: given }): Item => {
    if (typeof given === 'string')
      return { type: 'custom_tool_call', id: `ctc_${id}`, status, call_id: id, name, input: given };
    return { type: 'function_call', id: `fc_${id}`, status, call_id: id, name, arguments: JSON.stringify(given) };
  });
  return text || calls.length === 0 ? [message, ...called] : called;
}

function whole(turn: Turn): object {
  const { serial, model, input_tokens, output_tokens } = turn;
  return {
    id: `resp_${serial}`,
    object: 'response',
    created_at: CREATED_AT,
    status: 'completed',
    error: null,
    incomplete_details: null,
    model,
    output: items(turn),
    usage: {
      input_tokens,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input_tokens + output_tokens,
    },
  };
}

function itemEvents(item: Item, output_index: number): object[] {
  const added = (empty: object): object => ({
    type: 'response.output_item.added',
    output_index,
    item: { ...item, ...empty, status: 'in_progress' },
  });
  const done = { type: 'response.output_item.done', output_index, item };
  const place = { item_id: item.id, output_index };
  if (item.type === 'custom_tool_call') return [added({ input: '' }), done];
  if (item.type === 'function_call') {
    return [
      added({ arguments: '' }),
      ...pieces(item.arguments).map((delta) => ({ type: 'response.function_call_arguments.delta', ...place, delta })),
      { type: 'response.function_call_arguments.done', ...place, name: item.name, arguments: item.arguments },
      done,
    ];
  }
  const [part] = item.content;
  const within = { ...place, content_index: 0 };
  return [
    added({ content: [] }),
    { type: 'response.content_part.added', ...within, part: { ...part, text: '' } },
    ...pieces(part.text).map((delta) => ({ type: 'response.output_text.delta', ...within, delta, logprobs: [] })),
    { type: 'response.output_text.done', ...within, text: part.text, logprobs: [] },
    { type: 'response.content_part.done', ...within, part },
    done,
  ];
}

export const writeResponses: TurnWriter = {
  whole,
  events(turn) {
    const response = whole(turn);
    const begun = { ...response, status: 'in_progress', output: [], usage: null };
    return [
      { type: 'response.created', response: begun },
      { type: 'response.in_progress', response: begun },
      ...items(turn).flatMap(itemEvents),
      { type: 'response.completed', response },
    ].map((event, sequence_number) => ({ ...event, sequence_number }));
  },
};
