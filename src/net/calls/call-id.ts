import type { Citation } from '../../engine/events.ts';
import { resolveId } from '../../store/home.ts';

/** A call is named by its request: the caller's id, a colon and the request's `seq`. */
export function callId({ by, seq }: Citation): string {
  return `${by}:${seq}`;
}

/** A local name may stand for the caller's id. `undefined` if the text is no call id. */
export function parseCallId(home: string, text: string): Citation | undefined {
  const [, caller, seq] = /^(.+):(\d{1,15})$/.exec(text) ?? [];
  return caller === undefined ? undefined : { by: resolveId(home, caller), seq: Number(seq) };
}
