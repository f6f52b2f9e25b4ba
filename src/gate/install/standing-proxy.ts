import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { listen } from '../../net/listen.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import { startProxy } from '../../net/proxy/proxy.ts';
import { RunToken } from '../../net/proxy/run-token.ts';
import type { Upstreams } from '../../net/proxy/upstreams.ts';
import { realDisk } from '../../store/disk.ts';
import { newRunId, versioned } from '../run/run-folder.ts';

export interface StandingProxy {
  url: string;
  records: string;
  token_file: string;
  close(): Promise<void>;
}

const tokenPath = (home: string): string => join(home, 'proxy', 'token');

/** One for the home, so that installed settings outlast a restart of the proxy. */
export function standingToken(home: string, keep = true): string {
  if (existsSync(tokenPath(home))) return readFileSync(tokenPath(home), 'utf8').trim();
  const { text } = new RunToken();
  if (keep) realDisk.create(tokenPath(home), Buffer.from(`${text}\n`));
  return text;
}

export async function startStandingProxy(
  home: string,
  env: Environment,
  upstreams: Upstreams,
  port: number,
): Promise<StandingProxy> {
  const folder = join(home, 'proxy', newRunId());
  const records = join(folder, 'records.jsonl');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const proxy = await startProxy({
    ...{ source: { upstreams }, bodies: join(folder, 'bodies'), env, token: standingToken(home), keepsRecords: false },
    onRecord: (record) => appendFileSync(records, versioned(record), { mode: 0o600 }),
  });
  const door = createServer(proxy.accept);
  function close(): Promise<void> {
    door.close();
    return proxy.close();
  }
  try {
    const { authority } = await listen(door, '127.0.0.1', port);
    return { url: `http://${authority}`, records, token_file: tokenPath(home), close };
  } catch (error) {
    await close();
    throw error;
  }
}
