/** A scripted reply with its gaps filled in. */
export interface Turn {
  /** Unique within the server. */
  serial: number;
  model: string;
  text: string;
  calls: { id: string; name: string; arguments: Record<string, unknown> | string }[];
  input_tokens: number;
  output_tokens: number;
}

/** How one protocol writes a turn. */
export interface TurnWriter {
  whole(turn: Turn): object;
  /** An event with a `type` is sent under that name. */
  events(turn: Turn): (object | '[DONE]')[];
}

/** Fixed, so that the same script gives the same bytes. */
export const CREATED_AT = 1_700_000_000;

/** Cuts text up as a stream would, so that clients have to join it. */
export function pieces(text: string): string[] {
  return text.match(/.{1,48}/gsu) ?? [];
}
