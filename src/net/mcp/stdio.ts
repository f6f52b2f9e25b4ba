import type { Readable, Writable } from 'node:stream';
import type { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Access } from './tool.ts';

/** Whoever started the process can read its keys anyway, so stdio is trusted. */
export function mcpOverStdio(
  serverFor: (access: Access) => McpServer,
  input: Readable,
  output: Writable,
  onError: (error: Error) => void,
): { close(): Promise<void> } {
  const transport = new StdioServerTransport(input, output);
  return serveStdio(() => serverFor({ trusted: true, mayLend: true }), { transport, onerror: onError });
}
