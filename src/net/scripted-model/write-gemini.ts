import { pieces, type Turn, type TurnWriter } from './turn.ts';

function chunk({ serial, model, input_tokens, output_tokens }: Turn, parts: object[], last: boolean): object {
  return {
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: last ? 'STOP' : undefined }],
    usageMetadata: {
      promptTokenCount: input_tokens,
      candidatesTokenCount: last ? output_tokens : undefined,
      totalTokenCount: input_tokens + (last ? output_tokens : 0),
    },
    modelVersion: model,
    responseId: `response-${serial}`,
  };
}

function parts(texts: string[], { calls }: Turn): object[] {
  const called = calls.map(({ id, name, arguments: args }) => ({ functionCall: { id, name, args } }));
  const all = [...texts.map((text) => ({ text })), ...called];
  return all.length > 0 ? all : [{ text: '' }];
}

export const writeGemini: TurnWriter = {
  whole: (turn) => chunk(turn, parts(turn.text ? [turn.text] : [], turn), true),
  events: (turn) =>
    parts(pieces(turn.text), turn).map((part, index, all) => chunk(turn, [part], index === all.length - 1)),
};
