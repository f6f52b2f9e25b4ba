import { createServer } from 'node:http';
import type { Socket } from 'node:net';
import { listenOnLoopback } from '../listen-on-loopback.ts';
import { agentVariables } from './agent-variables.ts';
import { onConnect, onRequest, type Parts } from './front-door.ts';
import { Ledger, type LedgerOptions } from './ledger.ts';
import { openOutbound } from './outbound.ts';
import type { Environment } from './providers.ts';
import { Recorder } from './recorder.ts';
import type { Divergence, ProxyRecord } from './records.ts';
import { relayTo } from './relay.ts';
import { type Replayable, replayFrom } from './replay.ts';
import { RunToken } from './run-token.ts';
import { Tunnels } from './tunnels.ts';
import type { Upstreams } from './upstreams.ts';

export interface ProxyOptions extends LedgerOptions {
  /** Real upstreams, or an earlier run's exchanges with the folder of their bodies. */
  source: { upstreams: Upstreams } | { replay: readonly Replayable[]; bodies: string };
  /** The folder for this run's bodies. */
  bodies: string;
  /** The user's environment, for HTTPS_PROXY and its kin. */
  env: Environment;
  /** Named to the agent in the usual variables. Requests are not rewritten. */
  model?: string;
  allowHosts?: readonly string[];
  /** For a standing proxy, whose token outlasts it. */
  token?: string;
}

export interface RecordingProxy {
  url: string;
  port: number;
  token: string;
  /** The variables that point an agent here. */
  env: Record<string, string>;
  /** Aborts when a call is refused for its budget, with that `Budget` as the reason. */
  overBudget: AbortSignal;
  /** Serves a connection that was made elsewhere, such as inside a fence. */
  accept(connection: Socket): void;
  /** Cuts open requests, and returns the records since the last drain, in order. Rejects if any could not be stored. */
  drain(): Promise<ProxyRecord[]>;
  /** Where a replay has differed from its recording. Complete after `drain`. */
  divergences(): Divergence[];
  close(): Promise<void>;
}

/** Counted here, since the server's own limit misses the connections of a fence. */
const MAX_CONNECTIONS = 1000;

export async function startProxy(options: ProxyOptions): Promise<RecordingProxy> {
  const { source: from, bodies, allowHosts = [], model } = options;
  const token = new RunToken(options.token);
  const ledger = new Ledger(options);
  const outbound = openOutbound(options.env);
  const tunnels = new Tunnels(allowHosts, ledger, outbound);
  const replay = 'replay' in from ? await replayFrom(from.replay, from.bodies, bodies) : undefined;
  const source = 'upstreams' in from ? await relayTo(from.upstreams, outbound) : replay!;
  const recorder = new Recorder(bodies);
  const parts: Parts = { token, ledger, recorder, source, tunnels, countsTokens: options.maxTokens !== undefined };

  const connections = new Set<Socket>();
  // No limit on a slow call, and none on an idle connection, which the agent might reuse just as it closes.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 })
    .on('request', (request, response) => onRequest(parts, request, response))
    .on('connect', (request, socket, head) => onConnect(parts, request, socket, head))
    .on('connection', (connection) => {
      connections.add(connection.once('close', () => connections.delete(connection)));
      if (connections.size > MAX_CONNECTIONS) connection.destroy();
    });
  const port = await listenOnLoopback(server);
  const url = `http://127.0.0.1:${port}`;

  function cutAndRecord(): Promise<ProxyRecord[]> {
    const records = ledger.drain();
    for (const connection of connections) connection.destroy();
    recorder.flush();
    return records;
  }

  return {
    url,
    port,
    token: token.text,
    env: agentVariables(url, token.text, { model, tunnels: allowHosts.length > 0 }),
    overBudget: ledger.overBudget,
    accept(connection) {
      connection.allowHalfOpen = true;
      server.emit('connection', connection.setNoDelay());
    },
    async drain() {
      const records = await cutAndRecord();
      if (recorder.failure) throw recorder.failure;
      return records;
    },
    divergences: () => replay?.divergences() ?? [],
    async close() {
      server.close();
      await cutAndRecord();
      outbound.close();
      await recorder.close();
    },
  };
}
