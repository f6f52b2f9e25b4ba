import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { VacantError } from '../../log/vacant-error.ts';
import { bodyPath } from './body-store.ts';
import { firstDifference } from './first-difference.ts';
import type { OpenExchange, Source } from './open-exchange.ts';
import type { Divergence, Exchange } from './records.ts';

export interface Replay extends Source {
  divergences(): Divergence[];
}

/** What a replay needs of each recorded exchange. */
export type Replayable = Pick<
  Exchange,
  'kind' | 'path' | 'outcome' | 'status' | 'content_type' | 'content_encoding' | 'request_digest' | 'response_digest'
>;

const withoutQuery = (path: string): string => path.split('?', 1)[0]!;

/**
 * Answers from a recording, whose bodies are in `recordedBodies`. A request gets the response to the same bytes, or
 * else the next one on its path, since agents put dates and session ids into their requests.
 */
export async function replayFrom(
  recorded: readonly Replayable[],
  recordedBodies: string,
  bodies: string,
): Promise<Replay> {
  for (const digest of new Set(recorded.map(({ response_digest }) => response_digest))) {
    await checkBody(recordedBodies, digest);
  }
  const calls = recorded.filter(({ kind }) => kind === 'call');
  const unused = new Set(recorded);
  const found: Divergence[] = [];
  let asked = 0;

  function choose(exchange: OpenExchange, digest: string): void {
    const { route, target } = exchange.arrival;
    const path = withoutQuery(target);
    const isCall = route.purpose === 'call';
    const onPath = (isCall ? [...unused] : recorded).filter((earlier) => withoutQuery(earlier.path) === path);
    const match = onPath.find(({ request_digest }) => request_digest === digest) ?? onPath[0];
    const call = isCall ? ++asked : 0;
    if (!match) {
      if (isCall) found.push({ call, kind: 'extra', detail: `the recording has no further call to ${path}` });
      return void exchange.fail(
        400,
        'rejected',
        'This is a replay, and the recording has no response for this request.',
      );
    }
    unused.delete(match);
    if (isCall && match.request_digest !== digest) {
      exchange.onRecorded = () => {
        const detail = compare(bodyPath(recordedBodies, match.request_digest), bodyPath(bodies, digest));
        found.push({ call, kind: 'changed', detail });
      };
    }
    play(exchange, match, recordedBodies);
  }

  return {
    lacks: () => undefined,
    answer(exchange) {
      const hash = createHash('sha256');
      exchange.readRequest();
      exchange.arrival.request
        .on('data', (chunk) => hash.update(chunk))
        .on('end', () => exchange.over || choose(exchange, hash.digest('hex')));
    },
    divergences() {
      const missing = calls.flatMap((earlier, index): Divergence[] => {
        const detail = `the agent did not make the recorded call to ${withoutQuery(earlier.path)}`;
        return unused.has(earlier) ? [{ call: index + 1, kind: 'missing', detail }] : [];
      });
      return [...found, ...missing].sort((a, b) => a.call - b.call);
    },
  };
}

function play(exchange: OpenExchange, recorded: Replayable, folder: string): void {
  const { status, outcome, content_type, content_encoding } = recorded;
  if (status === null) return void exchange.fail(504, 'unreachable', 'The recorded call ended before any response.');
  exchange.head(status, {
    ...(content_type && { 'content-type': content_type }),
    ...(content_encoding && { 'content-encoding': content_encoding }),
  });
  const body = createReadStream(bodyPath(folder, recorded.response_digest));
  exchange.onCancel = () => body.destroy();
  const fault = outcome === 'answered' ? null : `The recorded call was ${outcome}.`;
  body.on('data', (chunk) => exchange.write(chunk as Buffer, body));
  body.on('end', () => exchange.end(outcome === 'cancelled' ? 'broken' : outcome, fault));
  body.on('error', ({ message }) => exchange.end('broken', message));
}

function compare(recorded: string, replayed: string): string {
  try {
    return firstDifference(readFileSync(recorded, 'utf8'), readFileSync(replayed, 'utf8'));
  } catch {
    return 'the request differs, and the recorded one cannot be read';
  }
}

async function checkBody(folder: string, digest: string): Promise<void> {
  const path = bodyPath(folder, digest);
  const hash = createHash('sha256');
  const actual = await pipeline(createReadStream(path), hash).then(
    () => hash.digest('hex'),
    () => undefined,
  );
  if (actual === digest) return;
  const state = actual ? 'has been changed' : 'is missing';
  throw new VacantError('recording_damaged', `The recorded response ${path} ${state}, so the run cannot be replayed.`);
}
