import type { IncomingHttpHeaders } from 'node:http';
import type { ProtocolName } from './protocol.ts';

export interface ModelRoute {
  protocol: ProtocolName;
  /** Only a `call` makes a model write. */
  purpose: 'call' | 'count' | 'listing';
  /** Gemini names the model in the path. */
  model: string | null;
}

const POSTS = new Map<string, [ProtocolName, ModelRoute['purpose']]>([
  ['/v1/chat/completions', ['openai-chat', 'call']],
  ['/v1/responses', ['openai-responses', 'call']],
  ['/v1/responses/compact', ['openai-responses', 'call']],
  ['/v1/responses/input_tokens', ['openai-responses', 'count']],
  ['/v1/messages', ['anthropic-messages', 'call']],
  ['/v1/messages/count_tokens', ['anthropic-messages', 'count']],
]);

// No segment starts with a dot or holds an escape, so a path cannot climb out of /models on the upstream.
const GEMINI_POST = /^\/v1(?:beta|alpha)?\/models\/(\w[\w.@-]*):(generateContent|streamGenerateContent|countTokens)$/;
const LISTING = /^\/v1(beta|alpha)?\/models(?:\/\w[\w.:@-]*){0,3}$/;

/** What a request asks of a model server, or undefined when `path` is not a model path. */
export function modelRoute(method: string, path: string, headers: IncomingHttpHeaders): ModelRoute | undefined {
  if (method === 'POST') {
    const fixed = POSTS.get(path);
    if (fixed) return { protocol: fixed[0], purpose: fixed[1], model: null };
    const [, model, action] = GEMINI_POST.exec(path) ?? [];
    return model ? { protocol: 'gemini', purpose: action === 'countTokens' ? 'count' : 'call', model } : undefined;
  }
  const listing = method === 'GET' && LISTING.exec(path);
  if (!listing) return undefined;
  const other = headers['anthropic-version'] ? 'anthropic-messages' : 'openai-chat';
  return { protocol: listing[1] || headers['x-goog-api-key'] ? 'gemini' : other, purpose: 'listing', model: null };
}
