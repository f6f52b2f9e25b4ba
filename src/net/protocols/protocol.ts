export type ProtocolName = 'openai-chat' | 'openai-responses' | 'anthropic-messages' | 'gemini';

/** Parsed JSON from the wire. Readers must expect any shape. */
export type Wire = ReturnType<typeof JSON.parse>;

/** A tool call that a model issued. */
export interface ToolCall {
  /** Gemini may give none. */
  id: string | null;
  name: string;
  /** Parsed JSON, or the raw text where it is not JSON. */
  arguments: unknown;
}

/** A tool's result in a request. */
export interface ToolResult {
  id: string | null;
  /** Only Gemini names the tool. */
  name: string | null;
  text: string;
}

export interface RequestContent {
  /** The names of the tools on offer. */
  tools: string[];
  /** What the user's turns say. */
  prompts: string[];
  /** The results that follow the model's last turn. */
  results: ToolResult[];
  /** How many of the model's own turns the request repeats. */
  turns: number;
}

/** Filled in as a response is read. */
export interface ResponseContent {
  model: string | null;
  /** Cached tokens included. */
  input_tokens: number | null;
  /** Reasoning tokens included. */
  output_tokens: number | null;
  /** Whether the protocol's last event was seen. */
  finished: boolean;
  /** By position in the response. `arguments` is JSON text, which streams in pieces. */
  calls: Map<unknown, { id: string | null; name: string; arguments: string }>;
}

export interface Protocol {
  /** For messages. */
  title: string;
  readRequest(body: Wire): RequestContent;
  /** Takes one streamed event, or a whole response. */
  readResponse(event: Wire, content: ResponseContent): void;
}

export function listOf(value: Wire): Wire[] {
  return Array.isArray(value) ? value.filter((item) => item !== null) : [];
}

export function stringOf(value: Wire): string | null {
  return typeof value === 'string' ? value : null;
}

export function countOf(value: Wire): number | null {
  return Number.isSafeInteger(value) && value >= 0 ? value : null;
}

/** Content is a string or a list of parts in all four protocols. */
export function textOf(content: Wire): string {
  return (
    stringOf(content) ??
    listOf(content)
      .flatMap((part) => stringOf(part.text) ?? [])
      .join('\n')
  );
}

/** The items after the model's last turn, and the number of its turns. Neighbouring items make one turn. */
export function sinceLastTurn(items: Wire[], byModel: (item: Wire) => boolean): { fresh: Wire[]; turns: number } {
  return {
    fresh: items.slice(items.findLastIndex(byModel) + 1),
    turns: items.filter((item, index) => byModel(item) && (index === 0 || !byModel(items[index - 1]))).length,
  };
}
