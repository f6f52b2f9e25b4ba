/** The A2A extension, and the key of `message.metadata` that holds the signed event as a string. */
export const EXTENSION = 'urn:vacant:v1';
/** Beside it in an answer: a seal of the callee's log, also as a string. */
export const CHECKPOINT_KEY = `${EXTENSION}#checkpoint`;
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

/** The whole body as text, or `undefined` as soon as it passes the limit. */
export function readBody(stream: NodeJS.ReadableStream): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    stream.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
      else resolve(undefined);
    });
    stream.on('end', () => resolve((chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)).toString()));
    stream.on('error', reject);
  });
}
