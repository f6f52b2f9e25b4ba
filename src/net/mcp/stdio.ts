import type { Readable, Writable } from 'node:stream';
import type { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { limitLines } from './limit-lines.ts';
import type { Access } from './tool.ts';

/** The SDK's transport hangs up on a longer line, so it is never given one. */
const MAX_LINE_BYTES = 10 * 1024 * 1024;

export interface StdioOptions {
  input: Readable;
  output: Writable;
  /** Hangs up on the client. */
  signal: AbortSignal;
  onError: (error: Error) => void;
}

/** Resolves when the connection ends. Whoever started the process can read its keys anyway, so it is trusted. */
export function mcpOverStdio(serverFor: (access: Access) => McpServer, options: StdioOptions): Promise<void> {
  const { input, output, signal, onError } = options;
  return new Promise((resolve) => {
    // `serveStdio` takes `onclose` for itself, and does not say when it has fired.
    class Transport extends StdioServerTransport {
      override close(): Promise<void> {
        input.unpipe(lines);
        return super.close().finally(resolve);
      }
    }
    if (signal.aborted) return resolve();
    const lines = limitLines(MAX_LINE_BYTES, (start, end) => {
      const message = `request_too_large: A message may hold ${MAX_LINE_BYTES} bytes.`;
      transport.send({ jsonrpc: '2.0', id: requestId(start, end), error: { code: -32600, message } }).catch(onError);
    });
    const transport = new Transport(lines, output);
    input.on('error', (error) => lines.destroy(error)).pipe(lines);
    const connection = serveStdio(() => serverFor({ trusted: true, mayLend: true }), { transport, onerror: onError });
    signal.addEventListener('abort', () => void connection.close());
  });
}

/** From the ends of a request that is too long to parse. A reply's id is not the client's own, so it gives none. */
function requestId(start: string, end: string): string | number | undefined {
  // The fields before the first nested object, and after the last.
  const outer = `${/^\s*\{([^{]*)/.exec(start)?.[1]} ${/\}([^}]*)\}\s*$/.exec(end)?.[1]}`;
  const [, number, text] = /"id"\s*:\s*(?:(-?\d+)|"([^"\\]*)")/.exec(outer) ?? [];
  if (!outer.includes('"method"')) return undefined;
  return number === undefined ? text : Number(number);
}
