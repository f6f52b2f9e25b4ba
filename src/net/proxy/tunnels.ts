import { request as httpRequest, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { VacantError } from '../../log/vacant-error.ts';
import { sendError } from '../protocols/send-json.ts';
import { CONNECTION_HEADERS } from './headers.ts';
import type { Ledger } from './ledger.ts';
import type { Outbound } from './outbound.ts';

interface AllowedHost {
  /** `*.example.com` stands for every name under it. */
  host: string;
  ports: number[];
}

/** Reads `--allow-host`: a name, a name and port, or a URL. */
export function parseAllowedHost(typed: string): AllowedHost {
  const text = typed.trim();
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (!url || !/^((\*\.)?[\w-]+(\.[\w-]+)*|\[.+\])$/.test(url.hostname)) {
    const message = `--allow-host ${typed}: give a host such as pypi.org, *.example.com or localhost:5432.`;
    throw new VacantError('bad_host', message, 'usage');
  }
  // A URL drops its scheme's own port.
  const port = url.port || /:(80|443)(\/|$)/.exec(text)?.[1];
  return { host: url.hostname, ports: port ? [Number(port)] : [80, 443] };
}

/** Ends a connection that has left the HTTP server's hands. */
export function refuseConnection(socket: Duplex, status: number, headers = ''): void {
  socket.on('error', () => {}).resume();
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}connection: close\r\ncontent-length: 0\r\n\r\n`);
}

export const ASK_FOR_LOGIN = 'Basic realm="vacant"';

/** Carries bytes to the allowed hosts. They are counted, not read. */
export class Tunnels {
  readonly #allowed: AllowedHost[];
  readonly #ledger: Ledger;
  readonly #outbound: Outbound;

  constructor(allowHosts: readonly string[], ledger: Ledger, outbound: Outbound) {
    this.#allowed = allowHosts.map(parseAllowedHost);
    this.#ledger = ledger;
    this.#outbound = outbound;
  }

  /** Serves CONNECT. */
  async connect(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const remote = await this.#open(request, URL.parse(`http://${request.url}`), client, (status) =>
      refuseConnection(client, status),
    );
    if (!remote) return;
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    remote.write(head);
    remote.on('error', () => client.destroy());
    client.pipe(remote).pipe(client);
  }

  /** Serves a plain `http://` request that a client sends to its proxy whole. */
  async forward(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> {
    const refuse = (status: number): void => {
      const why = status === 403 ? 'is not named by --allow-host' : 'did not answer';
      if (response.headersSent) response.destroy();
      else sendError(response, status, 'vacant_error', `${url.host} ${why}.`);
    };
    const remote = await this.#open(request, url, response, refuse);
    if (!remote) return;
    const kept = Object.entries(request.headers).filter(([name]) => !CONNECTION_HEADERS.includes(name));
    const headers = { ...Object.fromEntries(kept), host: url.host };
    const options = {
      method: request.method,
      path: url.pathname + url.search,
      headers,
      createConnection: () => remote,
    };
    const outgoing = httpRequest(options, (incoming) => {
      if (incoming.statusCode! < 200) return refuse(502);
      incoming.on('error', () => response.destroy()).pipe(response.writeHead(incoming.statusCode!, incoming.headers));
    });
    request.pipe(outgoing.on('error', () => refuse(502)));
  }

  /** Connects if the host is allowed, and records the tunnel when `client` closes. */
  async #open(
    request: IncomingMessage,
    url: URL | null,
    client: Duplex | ServerResponse,
    refuse: (status: number) => void,
  ): Promise<Socket | undefined> {
    const [host, port] = [url?.hostname ?? '', Number(url?.port || 80)];
    const matches = (allowed: AllowedHost): boolean =>
      allowed.ports.includes(port) &&
      (allowed.host.startsWith('*.') ? host.endsWith(allowed.host.slice(1)) : host === allowed.host);
    if (!this.#allowed.some(matches)) {
      this.#ledger.block('host_not_allowed', `${request.method} ${host}:${port}`);
      return void refuse(403);
    }
    let remote: Socket | undefined;
    const place = this.#ledger.open(() => client.destroy());
    // Recorded even if it never connects: looking the name up has already left the machine.
    client.once('close', () => {
      const counts = { bytes_sent: remote?.bytesWritten ?? 0, bytes_received: remote?.bytesRead ?? 0 };
      remote?.destroy();
      this.#ledger.close(place.order, { kind: 'tunnel', ...place, host, port, ...counts });
    });
    remote = await this.#outbound.connect(host, port).catch(() => undefined);
    if (client.destroyed) return void remote?.destroy();
    if (!remote) refuse(502);
    return remote;
  }
}
