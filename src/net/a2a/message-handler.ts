import { type AgentCard, type Message, Role } from '@a2a-js/sdk';
import {
  A2AError,
  ContentTypeNotSupportedError,
  ExtendedAgentCardNotConfiguredError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { VacantError } from '../../log/vacant-error.ts';
import type { CallHandler, Exchange } from '../calls/call-handler.ts';
import { CHECKPOINT_KEY, ERROR_CODE_KEY, EXTENSION, GROWTH_KEY, parseOrUndefined, SINCE_KEY } from './wire.ts';

export interface MessageHandlerOptions {
  handler: CallHandler;
  /** What an unsigned message asks for unless its metadata names a `capability`. */
  defaultCapability: () => string | undefined;
  onError: (error: unknown) => void;
}

/** Faults of the server's own files. Their messages name paths that are no business of a caller's. */
const PRIVATE_FAULT = /^log_|^(?:disk_full|read_only|io_error)$/;

/** A2A's operations for a vacant. A call is one message and its answer another, so there are never any tasks. */
export function messageHandler({ handler, defaultCapability, onError }: MessageHandlerOptions): A2ARequestHandler {
  async function exchange({ parts, metadata }: Message): Promise<Exchange> {
    const text = parts.map(textOf).join('\n');
    if (metadata?.[EXTENSION] !== undefined) {
      return handler.call(parseOrUndefined(metadata[EXTENSION]), text, metadata[SINCE_KEY]);
    }
    const capability = metadata?.capability ?? defaultCapability() ?? '';
    if (typeof capability !== 'string') throw new RequestMalformedError('metadata.capability must be a string.');
    const done = await handler.callUnsigned({ capability, text });
    // A stock client does not read the signed event, and would take the notice of failure for an answer.
    if (done.answer.outcome === 'failed') throw new VacantError('substrate_failed', done.text);
    return done;
  }

  function toA2aError(error: unknown): A2AError {
    if (error instanceof A2AError) return error;
    if (error instanceof VacantError && error.cause === undefined && !PRIVATE_FAULT.test(error.code)) {
      return new RequestMalformedError({ message: error.message, metadata: { [ERROR_CODE_KEY]: error.code } });
    }
    onError(error);
    return new A2AError({
      message: 'The vacant could not record the call.',
      metadata: { [ERROR_CODE_KEY]: 'internal' },
    });
  }

  const refusing = (Refusal: new () => Error) => (): never => {
    throw new Refusal();
  };
  const noPush = refusing(PushNotificationNotSupportedError);
  return {
    async sendMessage({ message }) {
      if (message === undefined) throw new RequestMalformedError('The request has no message.');
      try {
        return replyTo(message, await exchange(message));
      } catch (error) {
        throw toA2aError(error);
      }
    },
    // The transports read it only to learn whether they may stream.
    getAgentCard: async () => ({ capabilities: { streaming: false } }) as AgentCard,
    getAuthenticatedExtendedAgentCard: refusing(ExtendedAgentCardNotConfiguredError),
    sendMessageStream: refusing(UnsupportedOperationError),
    resubscribe: refusing(UnsupportedOperationError),
    getTask: refusing(TaskNotFoundError),
    cancelTask: refusing(TaskNotFoundError),
    listTasks: async () => ({ tasks: [], nextPageToken: '', pageSize: 0, totalSize: 0 }),
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}

function textOf({ content }: Message['parts'][number]): string {
  if (content?.$case === 'text') return content.value;
  if (content?.$case === 'data') return JSON.stringify(content.value);
  throw new ContentTypeNotSupportedError('A vacant takes text and data parts, not files.');
}

function replyTo({ contextId }: Message, { request, answer, text, checkpoint, growth }: Exchange): Message {
  return {
    messageId: `${answer.by}:${answer.seq}`,
    contextId: contextId || request.nonce,
    taskId: '',
    role: Role.ROLE_AGENT,
    parts: [{ content: { $case: 'text', value: text }, metadata: undefined, filename: '', mediaType: '' }],
    metadata: {
      [EXTENSION]: JSON.stringify(answer),
      [CHECKPOINT_KEY]: JSON.stringify(checkpoint),
      [GROWTH_KEY]: JSON.stringify(growth),
    },
    extensions: [EXTENSION],
    referenceTaskIds: [],
  };
}
