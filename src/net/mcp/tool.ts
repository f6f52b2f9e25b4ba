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
  /** `privileged` changes identity, reviews, runs code or spends a key, and is served to trusted clients alone. */
  effect: 'read_only' | 'privileged';
  /** The result goes to the client as JSON. A VacantError becomes a tool error that the client's model can read. */
  run(input: Input, context: ToolContext): Promise<object> | object;
}
