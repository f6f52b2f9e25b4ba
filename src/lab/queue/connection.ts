import type { Redis } from 'ioredis';
import { VacantError } from '../../log/vacant-error.ts';
import type { Batch } from '../sweep/batch.ts';

export const QUEUE_NAME = 'vacant-runs-v1';

/** Code never travels through the queue: a job names the code that it needs, and a worker has it or refuses. */
export interface Job extends Batch {
  build: string;
}

const CONNECT_MS = 5000;
const COMMAND_MS = 60_000;
const RECONNECT_MS = 1000;

/** The address without its password, for messages. */
export function queueName(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (
    parsed === undefined ||
    !/^rediss?:$/.test(parsed.protocol) ||
    !parsed.host ||
    !/^\/?\d*$/.test(parsed.pathname)
  ) {
    const message = 'A queue address is written redis://[user:password@]host[:port][/database], or rediss:// for TLS.';
    throw new VacantError('bad_queue', message, 'usage');
  }
  return `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
}

/** Connects now or says why not. With `reconnects`, a connection that was once made is made again when it drops. */
export async function connect(
  url: string,
  reconnects: boolean,
): Promise<{ bullmq: typeof import('bullmq'); redis: Redis }> {
  const name = queueName(url);
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((cause: unknown) => {
    const message = 'A queue needs the optional packages bullmq and ioredis. Install Vacant without --omit=optional.';
    throw new VacantError('queue_unavailable', message, 'failure', { cause });
  });
  let connected = false;
  const redis = new Redis(url, {
    lazyConnect: true,
    // A worker's commands may block for as long as the queue is empty.
    commandTimeout: reconnects ? undefined : COMMAND_MS,
    maxRetriesPerRequest: null,
    retryStrategy: () => (connected && reconnects ? RECONNECT_MS : null),
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      // The library's own timeout ends with the TCP handshake, and a port that then stays silent would hang it.
      timer = setTimeout(() => reject(new Error(`no answer within ${CONNECT_MS / 1000} s`)), CONNECT_MS);
      redis.on('error', reject).connect().then(resolve, reject);
    });
  } catch (cause) {
    if (redis.status !== 'end') redis.disconnect();
    const { message, code } = cause as NodeJS.ErrnoException;
    const advice = 'Check the address and password, and that Redis or Valkey is running there';
    throw new VacantError('queue_unreachable', `Cannot reach the queue at ${name}: ${message || code}. ${advice}.`);
  } finally {
    clearTimeout(timer);
  }
  connected = true;
  return { bullmq, redis };
}
