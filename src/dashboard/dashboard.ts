import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { VacantError } from '../log/vacant-error.ts';
import { listen } from '../net/listen.ts';
import { checkCaller, checkToken, SECURITY_HEADERS } from './guard.ts';
import { JobPool } from './job-pool.ts';
import { readPageFiles } from './page-files.ts';
import { type Failure, failureOf, JOB_ACCESS, type JobName, type Place } from './protocol.ts';
import { readPulse } from './pulse.ts';

export interface Dashboard {
  /** Holds the token. */
  url: string;
  close(): Promise<void>;
}

const STATUSES: Record<string, number> = { foreign_caller: 403, no_token: 401, not_found: 404, wrong_method: 405 };

/** Serves the page on loopback. This thread only routes: whatever reads a log runs in the pool. */
export async function startDashboard(place: Place, port: number): Promise<Dashboard> {
  const token = randomBytes(24).toString('base64url');
  const files = readPageFiles();
  const server = createServer();
  const { authority } = await listen(server, '127.0.0.1', port);
  const pool = new JobPool(place);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkCaller(request);
    const { pathname, searchParams } = new URL(request.url!, `http://${authority}`);
    const file = files.get(pathname);
    if (file !== undefined) {
      // Every file but the page itself has its content's hash in its name.
      if (pathname !== '/') response.setHeader('cache-control', 'max-age=31536000, immutable');
      return void response.setHeader('content-type', file.type).end(file.bytes);
    }
    response.setHeader('content-type', 'application/x-ndjson; charset=utf-8');
    const name = pathname.replace(/^\/api\//, '') as JobName | 'pulse';
    if (name === 'pulse') return void response.end(`${JSON.stringify({ result: readPulse(place) })}\n`);
    if (!Object.hasOwn(JOB_ACCESS, name)) throw new VacantError('not_found', 'There is no such page.');
    const method = JOB_ACCESS[name] === 'work' ? 'POST' : 'GET';
    if (request.method !== method) throw new VacantError('wrong_method', `Use ${method} for ${pathname}.`);
    if (JOB_ACCESS[name] !== 'open') checkToken(request, token);
    const left = new AbortController();
    response.on('close', () => response.writableEnded || left.abort());
    const onProgress = (progress: unknown): unknown =>
      response.writableEnded || response.writableNeedDrain || response.write(`${JSON.stringify({ progress })}\n`);
    response.end(`${await pool.run(name, Object.fromEntries(searchParams), left.signal, onProgress)}\n`);
  }

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);
    answer(request, response).catch((error) => refuse(response, failureOf(error)));
  });
  return {
    url: `http://${authority}/#/?token=${token}`,
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await pool.close();
    },
  };
}

function refuse(response: ServerResponse, error: Failure): void {
  if (!response.headersSent) response.writeHead(STATUSES[error.code] ?? 500, { 'content-type': 'application/json' });
  response.end(`${JSON.stringify({ error })}\n`);
}
