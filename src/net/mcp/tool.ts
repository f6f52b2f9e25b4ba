/** Who is on the other end, as far as the transport can tell. */
export interface Access {
  /** On stdio, or with the token. */
  trusted: boolean;
  /** May see the system prompt, and answer in the vacant's name. */
  mayLend: boolean;
}

export interface ToolContext {
  /** The client's name, as it reported it. */
  client: string;
  /** Aborts when the client cancels or leaves. */
  signal: AbortSignal;
}

/** A tool to serve beside a vacant's capabilities. */
export interface McpTool<Input = never> {
  /** Letters, digits, `_` and `-`, up to 64. */
  name: string;
  description: string;
  /** The JSON Schema of each argument. Arguments are checked against it before `run`. */
  properties: Record<string, object>;
  required?: readonly string[];
  /** `trusted` for whatever changes identity, reviews, runs code, spends a key or reads what is private. */
  access: 'anyone' | 'trusted';
  readOnly?: boolean;
  /** The result goes to the client as JSON. A VacantError becomes a tool error that the client's model can read. */
  run(input: Input, context: ToolContext): Promise<object> | object;
}
