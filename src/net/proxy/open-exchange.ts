import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Readable, Writable } from 'node:stream';
import type { ModelRoute } from '../protocols/model-route.ts';
import { errorBody } from '../protocols/send-json.ts';
import type { Ledger } from './ledger.ts';
import type { Recorder } from './recorder.ts';
import type { Outcome } from './records.ts';

export interface Arrival {
  request: IncomingMessage;
  response: ServerResponse;
  route: ModelRoute;
  /** The path and query, without a key. */
  target: string;
}

/** One request of the agent's, while it is answered. All that passes through it is recorded. */
export class OpenExchange {
  readonly arrival: Arrival;
  /** The upstream's origin. */
  upstream: string | null = null;
  /** Called when the agent leaves before the end. */
  onCancel: (() => void) | undefined;
  /** Called with the request's digest once it is recorded. */
  onRecorded: ((request_digest: string) => void) | undefined;
  readonly #ledger: Ledger;
  readonly #recorder: Recorder;
  readonly #place: { order: number; at: number };
  readonly #started = performance.now();
  #status: number | null = null;
  #type: string | null = null;
  #encoding: string | null = null;
  #over = false;

  constructor(arrival: Arrival, ledger: Ledger, recorder: Recorder) {
    const { request, response, route } = arrival;
    this.arrival = arrival;
    this.#ledger = ledger;
    this.#recorder = recorder;
    this.#place = ledger.open(() => this.#cancel());
    const encoding = request.headers['content-encoding'] ?? null;
    recorder.note({ id: this.#place.order, step: 'open', protocol: route.protocol, model: route.model, encoding });
    response.on('close', () => this.#cancel());
  }

  get over(): boolean {
    return this.#over;
  }

  /** Records the request's body as it arrives, and passes it on to `sink`. */
  readRequest(sink?: Writable): void {
    const { request } = this.arrival;
    request.on('data', (chunk: Buffer) => this.#pass('request', chunk, request, sink));
  }

  head(status: number, headers: OutgoingHttpHeaders): void {
    this.#status = status;
    this.#type = (headers['content-type'] as string) ?? null;
    this.#encoding = (headers['content-encoding'] as string) ?? null;
    this.#recorder.note({ id: this.#place.order, step: 'head', type: this.#type, encoding: this.#encoding });
    this.arrival.response.writeHead(status, headers);
  }

  /** Pauses `source` while the agent or the disk is behind. */
  write(chunk: Buffer, source: Readable): void {
    if (chunk.length > 0) this.#pass('response', chunk, source, this.arrival.response);
  }

  end(outcome: Outcome, fault: string | null = null): void {
    if (this.#over) return;
    // A clean end would pass half an answer off as a whole one.
    if (outcome === 'broken') this.arrival.response.socket?.destroySoon();
    else this.arrival.response.end();
    this.#record(outcome, fault);
  }

  /** Sends a whole response. */
  answer(status: number, headers: OutgoingHttpHeaders, body: Buffer, outcome: Outcome, fault: string): void {
    if (this.#over) return;
    this.head(status, { ...headers, 'content-length': body.length });
    this.#recorder.write(this.#place.order, 'response', body);
    this.arrival.response.write(body);
    this.end(outcome, fault);
  }

  /** Sends an error of the proxy's own. The agent sees `message`; only the user sees `fault`. */
  fail(status: number, outcome: Outcome, message: string, fault = message): void {
    const body = Buffer.from(JSON.stringify(errorBody(status, 'vacant_error', message)));
    this.answer(status, { 'content-type': 'application/json' }, body, outcome, fault);
  }

  #pass(side: 'request' | 'response', chunk: Buffer, source: Readable, sink: Writable | undefined): void {
    if (this.#over) return;
    const sent = sink?.write(chunk) ?? true;
    const recorded = this.#recorder.write(this.#place.order, side, chunk);
    if (sent && recorded) return;
    source.pause();
    let waits = Number(!sent) + Number(!recorded);
    const resume = (): void => void (--waits === 0 && source.resume());
    if (!sent) sink!.once('drain', resume);
    if (!recorded) this.#recorder.whenDrained(resume);
  }

  #cancel(): void {
    if (this.#over) return;
    this.#record('cancelled', 'The agent left before the response ended.');
    this.arrival.response.destroy();
    this.onCancel?.();
  }

  #record(outcome: Outcome, fault: string | null): void {
    this.#over = true;
    const { request, route, target } = this.arrival;
    // An upstream may answer before it has taken the whole request.
    request.resume();
    const duration_ms = Math.round(performance.now() - this.#started);
    this.#recorder.finish(this.#place.order, (findings) => {
      if (!findings) return this.#ledger.close(this.#place.order);
      const { finished, ...inspection } = findings;
      // Some clients hang up on reading the last event, without waiting for the stream to end.
      const whole = outcome === 'cancelled' && finished;
      this.onRecorded?.(inspection.request_digest);
      this.#ledger.close(this.#place.order, {
        kind: route.purpose === 'call' ? 'call' : 'lookup',
        ...this.#place,
        protocol: route.protocol,
        method: request.method!,
        path: target,
        upstream: this.upstream,
        outcome: whole ? 'answered' : outcome,
        status: this.#status,
        content_type: this.#type,
        content_encoding: this.#encoding,
        fault: whole ? null : fault,
        duration_ms,
        ...inspection,
      });
    });
  }
}

/** What answers the agent's requests: an upstream, or a recording. */
export interface Source {
  /** Why it cannot answer in that protocol, if so. */
  lacks(route: ModelRoute): string | undefined;
  answer(exchange: OpenExchange): void;
}
