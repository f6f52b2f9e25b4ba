import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from '../listen-on-loopback.ts';
import { modelRoute } from '../protocols/model-route.ts';
import type { ProtocolName, RequestContent, Wire } from '../protocols/protocol.ts';
import { PROTOCOLS } from '../protocols/protocols.ts';
import { sendError, sendJson } from '../protocols/send-json.ts';
import { CREATED_AT, type Turn, type TurnWriter } from './turn.ts';
import { writeChat } from './write-chat.ts';
import { writeGemini } from './write-gemini.ts';
import { writeMessages } from './write-messages.ts';
import { writeResponses } from './write-responses.ts';

export interface ScriptedRequest extends RequestContent {
  /** Counts the server's model calls from 0. */
  index: number;
  protocol: ProtocolName;
  model: string;
  stream: boolean;
  url: string;
  headers: IncomingHttpHeaders;
  body: Wire;
}

export interface ScriptedReply {
  text?: string;
  /** Arguments that are a string make a free-form call, which only the Responses protocol has. */
  calls?: { name: string; arguments: Record<string, unknown> | string; id?: string }[];
  /** One for every four characters by default. */
  input_tokens?: number;
  output_tokens?: number;
  /** Answers with this HTTP error, and `text` as its message. */
  status?: number;
}

/** A list gives one reply to each call, and repeats its last. A string is a reply's text. */
export type Script =
  | readonly (ScriptedReply | string)[]
  | ((request: ScriptedRequest) => ScriptedReply | string | Promise<ScriptedReply | string>);

export interface ScriptedModel {
  /** `http://127.0.0.1:PORT`. OpenAI's clients want `/v1` after it. */
  url: string;
  /** The model calls so far. */
  requests: ScriptedRequest[];
  close(): Promise<void>;
}

const MODEL = 'scripted';

const WRITERS: Record<ProtocolName, TurnWriter> = {
  'openai-chat': writeChat,
  'openai-responses': writeResponses,
  'anthropic-messages': writeMessages,
  gemini: writeGemini,
};

/** One body that the clients of every protocol can read. */
const LISTING = {
  object: 'list',
  data: [{ id: MODEL, object: 'model', type: 'model', display_name: MODEL, created: CREATED_AT, owned_by: 'vacant' }],
  has_more: false,
  models: [{ name: `models/${MODEL}` }],
};

const tokensIn = (content: string): number => Math.ceil(content.length / 4);

/** A loopback model server that answers from a script, in whichever protocol it is asked. It takes any key. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = [];
  const server = createServer((request, response) => {
    answer(script, requests, request, response).catch((error) =>
      sendError(response, 400, 'invalid_request_error', String(error)),
    );
  });
  const port = await listenOnLoopback(server);
  return {
    url: `http://127.0.0.1:${port}`,
    requests,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

async function answer(
  script: Script,
  requests: ScriptedRequest[],
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { method = '', url = '', headers } = incoming;
  const { pathname, searchParams } = new URL(url, 'http://model');
  const route = modelRoute(method, pathname, headers);
  if (!route) return sendError(response, 404, 'not_found_error', `Nothing answers ${method} ${pathname}.`);
  if (route.purpose === 'listing') return sendJson(response, 200, LISTING);
  const source = await text(incoming);
  const input_tokens = tokensIn(source);
  if (route.purpose === 'count') return sendJson(response, 200, { input_tokens, totalTokens: input_tokens });

  const { protocol } = route;
  const body = JSON.parse(source);
  const model = route.model ?? body.model ?? MODEL;
  const stream = body.stream === true || pathname.endsWith(':streamGenerateContent');
  const index = requests.length;
  const request = { ...PROTOCOLS[protocol].readRequest(body), index, protocol, model, stream, url, headers, body };
  requests.push(request);

  const scripted = typeof script === 'function' ? await script(request) : (script[index] ?? script.at(-1) ?? '');
  const reply: ScriptedReply = typeof scripted === 'string' ? { text: scripted } : scripted;
  if (reply.status) return sendError(response, reply.status, 'api_error', reply.text ?? 'A scripted failure.');
  const turn: Turn = {
    serial: index,
    model,
    text: reply.text ?? '',
    calls: (reply.calls ?? []).map((call, position) => ({ ...call, id: call.id ?? `call_${index}_${position}` })),
    input_tokens: reply.input_tokens ?? input_tokens,
    output_tokens: reply.output_tokens ?? tokensIn(JSON.stringify([reply.text, reply.calls])),
  };

  if (!stream) return sendJson(response, 200, WRITERS[protocol].whole(turn));
  const events = WRITERS[protocol].events(turn);
  if (protocol === 'gemini' && searchParams.get('alt') !== 'sse') return sendJson(response, 200, events);
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
  for (const event of events) response.write(serverSentEvent(event));
  response.end();
}

function serverSentEvent(event: object | string): string {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  return `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
