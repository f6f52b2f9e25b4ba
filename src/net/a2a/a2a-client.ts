import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { VacantError } from '../../log/vacant-error.ts';
import { type Reply, type Transport, TransportError } from '../calls/deliver.ts';
import { readBody } from '../http-body.ts';
import {
  CHECKPOINT_KEY,
  ERROR_CODE_KEY,
  EXTENSION,
  GROWTH_KEY,
  MAX_BODY_BYTES,
  parseOrUndefined,
  SINCE_KEY,
} from './wire.ts';

interface RpcResponse {
  result?: { message?: { parts?: { text?: unknown }[]; metadata?: Record<string, unknown> } };
  error?: { message?: unknown; data?: { metadata?: Record<string, unknown> }[] };
}

const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH'];
/** What a proxy says when the server behind it is away. */
const GATEWAY_STATUSES = [502, 503, 504];
const MAX_QUOTED_LENGTH = 500;

/** `localhost:8443` means `http://localhost:8443`. */
export function parseEndpoint(endpoint: string): URL {
  const spelled = endpoint.includes('://') ? endpoint : `http://${endpoint}`;
  const url = URL.canParse(spelled) ? new URL(spelled) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new VacantError('bad_endpoint', `"${endpoint}" is not an address such as http://localhost:8443.`, 'usage');
}

/** Carries signed requests to a vacant as A2A 1.0 messages. */
export function a2aTransport(endpoint: string): Transport {
  const url = parseEndpoint(endpoint);
  const where = url.origin + url.pathname.replace(/^\/$/, '');
  return async (request, text, since, signal) => {
    const message = {
      messageId: request.nonce,
      role: 'ROLE_USER',
      parts: [{ text }],
      extensions: [EXTENSION],
      metadata: { [EXTENSION]: JSON.stringify(request), [SINCE_KEY]: since },
    };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } });
    let response: IncomingMessage;
    let answer: string | undefined;
    try {
      response = await post(url, body, signal);
      answer = (await readBody(response, MAX_BODY_BYTES))?.toString();
    } catch (error) {
      const { code = 'unknown' } = error as NodeJS.ErrnoException;
      if (signal?.aborted) throw new TransportError('no_response', `No response came from ${where} in time.`);
      throw NEVER_CONNECTED.includes(code)
        ? new TransportError('unreachable', `Cannot reach ${where} (${code}). Is \`vacant serve\` running there?`)
        : new TransportError('no_response', `No response came from ${where} (${code}).`);
    }
    if (answer === undefined) response.destroy();
    if (GATEWAY_STATUSES.includes(response.statusCode!)) {
      throw new TransportError('no_response', `No response came from ${where} (HTTP ${response.statusCode}).`);
    }
    return replyIn(parseOrUndefined(answer) as RpcResponse | undefined, where, response.statusCode!);
  };
}

function post(url: URL, body: string, signal: AbortSignal | undefined): Promise<IncomingMessage> {
  const headers = { 'content-type': 'application/json', 'a2a-version': '1.0', 'a2a-extensions': EXTENSION };
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  return new Promise((resolve, reject) => {
    send(url, { method: 'POST', headers, signal }, resolve).on('error', reject).end(body);
  });
}

function replyIn(rpc: RpcResponse | undefined, where: string, status: number): Reply {
  const code = rpc?.error?.data?.[0]?.metadata?.[ERROR_CODE_KEY];
  if (typeof code === 'string' && /^\w{1,64}$/.test(code)) {
    const given = rpc!.error!.message;
    const message = typeof given === 'string' ? given.slice(0, MAX_QUOTED_LENGTH) : `${where} refused the call.`;
    throw code === 'busy' ? new TransportError(code, message) : new VacantError(code, message);
  }
  const { parts, metadata } = rpc?.result?.message ?? {};
  const text = parts?.[0]?.text;
  if (typeof text !== 'string' || metadata?.[EXTENSION] === undefined) {
    throw new VacantError('not_a_vacant', `${where} gave no signed answer (HTTP ${status}). Check the address.`);
  }
  return {
    answer: parseOrUndefined(metadata[EXTENSION]),
    text,
    checkpoint: parseOrUndefined(metadata[CHECKPOINT_KEY]),
    growth: parseOrUndefined(metadata[GROWTH_KEY]),
  };
}
