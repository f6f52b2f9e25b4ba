import type { Readable, Writable } from 'node:stream';
import type { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Access } from './tool.ts';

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
        return super.close().finally(resolve);
      }
    }
    if (signal.aborted) return resolve();
    const transport = new Transport(input, output);
    const connection = serveStdio(() => serverFor({ trusted: true, mayLend: true }), { transport, onerror: onError });
    signal.addEventListener('abort', () => void connection.close());
  });
}
