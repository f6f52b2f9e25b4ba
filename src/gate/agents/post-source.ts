/**
 * JavaScript that defines `post(event)` for a hook or a plugin. A lost event lowers the level but never stops the
 * agent. It uses a bare socket, since agents route `fetch` through their own proxy settings and Node is slow to load it.
 */
export function postSource(hookUrl: string): string {
  const { hostname, port, host, pathname } = new URL(hookUrl);
  const head = `POST ${pathname} HTTP/1.1\r\nhost: ${host}\r\nconnection: close\r\ncontent-length: `;
  return `import { connect } from 'node:net';
const post = (event) => new Promise((resolve) => {
  const body = JSON.stringify(event);
  const socket = connect(${port}, ${JSON.stringify(hostname)});
  socket.on('error', () => {}).on('close', () => resolve()).resume();
  socket.write(${JSON.stringify(head)} + Buffer.byteLength(body) + '\\r\\n\\r\\n' + body);
});
`;
}

/** Prints nothing, since agents add a hook's output to the conversation. */
export function hookScript(hookUrl: string): string {
  return `${postSource(hookUrl)}const chunks = [];
for await (const chunk of process.stdin) chunks.push(chunk);
await post(JSON.parse(Buffer.concat(chunks)));
`;
}
