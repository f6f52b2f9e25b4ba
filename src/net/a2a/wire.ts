/** The A2A extension, and the key of `message.metadata` that holds the signed event as a string. */
export const EXTENSION = 'urn:vacant:v1';
/** Beside it in an answer: a seal of the callee's log, also as a string. */
export const CHECKPOINT_KEY = `${EXTENSION}#checkpoint`;
/** In a request: how many blocks of the callee's log the caller has seen. */
export const SINCE_KEY = `${EXTENSION}#since`;
/** In its answer, as a string: the proof that leads from there to the checkpoint. */
export const GROWTH_KEY = `${EXTENSION}#growth`;
/** In the metadata of an error's `ErrorInfo`. */
export const ERROR_CODE_KEY = 'vacant_code';
export const CARD_PATH = '/.well-known/agent-card.json';
/** Room for the longest text, even if JSON writes six bytes for each of its own. */
export const MAX_BODY_BYTES = 25 * 1024 * 1024;

export function parseOrUndefined(json: unknown): unknown {
  try {
    return typeof json === 'string' ? JSON.parse(json) : undefined;
  } catch {
    return undefined;
  }
}
