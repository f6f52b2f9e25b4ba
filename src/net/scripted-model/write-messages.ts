import { pieces, type Turn, type TurnWriter } from './turn.ts';

type Block = { type: 'text'; text: string } | { type: 'tool_use'; id: string; name: string; input: object | string };

function blocks({ text, calls }: Turn): Block[] {
  const called = calls.map(({ id, name, arguments: input }): Block => ({ type: 'tool_use', id, name, input }));
  return text ? [{ type: 'text', text }, ...called] : called;
}

const stopReason = (turn: Turn): string => (turn.calls.length > 0 ? 'tool_use' : 'end_turn');

function whole(turn: Turn): object {
  const { serial, model, input_tokens, output_tokens } = turn;
  return {
    id: `msg_${serial}`,
    type: 'message',
    role: 'assistant',
    model,
    content: blocks(turn),
    stop_reason: stopReason(turn),
    stop_sequence: null,
    usage: { input_tokens, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens },
  };
}

function blockEvents(block: Block, index: number): object[] {
  const deltas =
    block.type === 'text'
      ? pieces(block.text).map((text) => ({ type: 'text_delta', text }))
      : pieces(JSON.stringify(block.input)).map((partial_json) => ({ type: 'input_json_delta', partial_json }));
  const empty = block.type === 'text' ? { text: '' } : { input: {} };
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

export const writeMessages: TurnWriter = {
  whole,
  events: (turn) => [
    { type: 'message_start', message: { ...whole({ ...turn, output_tokens: 1 }), content: [], stop_reason: null } },
    ...blocks(turn).flatMap(blockEvents),
    {
      type: 'message_delta',
      delta: { stop_reason: stopReason(turn), stop_sequence: null },
      usage: { output_tokens: turn.output_tokens },
    },
    { type: 'message_stop' },
  ],
};
