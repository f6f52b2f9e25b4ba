import type { ProtocolName, ToolCall } from '../protocols/protocol.ts';

interface Recorded {
  /** The position among all of the proxy's records, taken when the request arrived. */
  order: number;
  /** Milliseconds since 1970. */
  at: number;
}

export type Outcome =
  /** A 2xx response arrived whole. */
  | 'answered'
  /** The upstream sent an error or a redirect. */
  | 'rejected'
  /** No response began. */
  | 'unreachable'
  /** The upstream broke off. */
  | 'broken'
  /** The agent left, or the proxy closed. */
  | 'cancelled';

/** What was learnt from the two bodies. */
export interface Inspection {
  /** SHA-256 in hex, which is also the name of the stored body. */
  request_digest: string;
  response_digest: string;
  request_bytes: number;
  response_bytes: number;
  /** The model that was asked for, or else the one that answered. */
  model: string | null;
  input_tokens: number | null;
  output_tokens: number | null;
  /** The tool calls in the response; null when it could not be read. */
  issued: ToolCall[] | null;
  /** The tool results after the model's last turn in the request; null when it could not be read. */
  answers: { id: string | null; name: string | null }[] | null;
  /** How many of the model's turns the request repeats: 0 opens a conversation. */
  turns: number | null;
}

/** A request that was relayed. `lookup` is a model listing or a token count. */
export interface Exchange extends Recorded, Inspection {
  kind: 'call' | 'lookup';
  protocol: ProtocolName;
  method: string;
  /** With the query, without a key. */
  path: string;
  /** The upstream's origin; null in a replay. */
  upstream: string | null;
  outcome: Outcome;
  /** What the agent got; null when it left first. */
  status: number | null;
  content_type: string | null;
  content_encoding: string | null;
  /** Why it was not answered, for the user. May name the upstream, never a key. */
  fault: string | null;
  duration_ms: number;
}

export interface HookEvent extends Recorded {
  kind: 'hook';
  /** What follows `/vacant/hook/` in the path, or ''. */
  name: string;
  /** The posted JSON. It is the agent's own account, in any shape. */
  body: unknown;
}

export interface Tunnel extends Recorded {
  kind: 'tunnel';
  host: string;
  port: number;
  bytes_sent: number;
  bytes_received: number;
}

export type Budget = 'max_requests' | 'max_tokens';

export interface Blocked extends Recorded {
  kind: 'blocked';
  reason: Budget | 'no_token' | 'not_a_model_path' | 'websocket' | 'host_not_allowed' | 'no_upstream' | 'bad_hook';
  /** The method and the path or host. */
  target: string;
}

export type ProxyRecord = Exchange | HookEvent | Tunnel | Blocked;

/** Where a replayed agent first did something else, and each time after. */
export interface Divergence {
  /** Counts model calls from 1. */
  call: number;
  /** `changed`: another request got the recorded response. `extra`: none was left. `missing`: it was never asked for. */
  kind: 'changed' | 'extra' | 'missing';
  detail: string;
}
