import type { IncomingMessage, ServerResponse } from 'node:http';

/** The whole body, or `undefined` as soon as it is known to pass the limit. */
export function readBody(message: IncomingMessage, max_bytes: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(message.headers['content-length']) > max_bytes) return resolve(undefined);
    const chunks: Buffer[] = [];
    let bytes = 0;
    message.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= max_bytes) chunks.push(chunk);
      else resolve(undefined);
    });
    message.on('end', () => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
    message.on('error', reject);
  });
}

/**
 * Answers at once, but keeps the connection until the rest of the request has been thrown away. Closing it under a
 * client that is still sending would show that client a broken pipe in place of the answer.
 */
export function reply(response: ServerResponse, status: number, value: unknown): void {
  const body = JSON.stringify(value);
  const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) };
  if (response.req.complete) return void response.writeHead(status, headers).end(body);
  response.writeHead(status, status === 413 ? { ...headers, connection: 'close' } : headers).write(body);
  response.req.on('end', () => response.end()).resume();
}
