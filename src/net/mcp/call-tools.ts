import {
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  isSpecType,
  type ServerContext,
  type ToolAnnotations,
} from '@modelcontextprotocol/server';
import { RefusedError, refuse } from '../../engine/refusal.ts';
import { checkAwake } from '../../engine/rules/lifecycle.ts';
import { acceptsSubstrate } from '../../engine/rules/names.ts';
import { MINUTE_MS } from '../../engine/time.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { type Exchange, MAX_TEXT_BYTES } from '../calls/call-handler.ts';
import { callId } from '../calls/call-id.ts';
import type { HostedVacant } from '../host-vacant.ts';
import { CLIENT_INHERITED, inheritedSubstrate } from '../substrates/client-inherited.ts';
import { isMock } from '../substrates/mock.ts';
import { type Task, TICKET_LIFETIME_MS, Tickets } from './tickets.ts';
import type { Access, McpTool } from './tool.ts';
import { toolNames } from './tool-names.ts';

export interface Client extends Access {
  name: string;
  /** Whether it offers `sampling/createMessage`. */
  samples: boolean;
  request: ServerContext['mcpReq'];
}

type Outcome = CallToolResult | InputRequiredResult;

export interface ServedTool<Input = never> extends Omit<McpTool, 'access' | 'readOnly' | 'run'> {
  needs?: keyof Access;
  annotations: ToolAnnotations;
  run(input: Input, client: Client): Outcome | Promise<Outcome>;
}

const BEGIN = 'vacant_begin_task';
const SUBMIT = 'vacant_submit_answer';
/** The protocol wants a limit. The client may lower it. */
const MAX_SAMPLED_TOKENS = 8192;
const TEXT = { type: 'string', description: 'The request, in plain text' };
const APPENDS: ToolAnnotations = { readOnlyHint: false, destructiveHint: false };

/** The tools through which a client calls a vacant, on the vacant's substrate or on the client's own model. */
export class CallTools {
  readonly #hosted: HostedVacant;
  readonly #substrate: string;
  readonly #borrows: boolean;
  readonly #tickets = new Tickets<Exchange>();

  constructor(hosted: HostedVacant, substrate: string) {
    this.#hosted = hosted;
    this.#substrate = substrate;
    this.#borrows = acceptsSubstrate(hosted.vacant().profile.substrates, CLIENT_INHERITED);
  }

  /** A profile never changes, so neither does this list. `taken` holds the names of other tools. */
  tools(taken: readonly string[]): ServedTool[] {
    const { label, halo, profile } = this.#hosted.vacant();
    const { capabilities } = halo ?? profile;
    const about = halo?.capability_text ? ` ${label} says of itself: ${halo.capability_text}` : '';
    const calls = Array.from(
      toolNames(capabilities, [BEGIN, SUBMIT, ...taken]),
      ([capability, name]): ServedTool<{ text?: string }> => ({
        name,
        description: `Calls ${capability} of ${label}, and returns its signed answer.${about}`,
        properties: { text: TEXT },
        annotations: APPENDS,
        run: ({ text = '' }, client) => this.#call({ capability, text }, client),
      }),
    );
    return this.#borrows && calls.length > 0 ? [...calls, ...this.#lendingTools(label, capabilities)] : calls;
  }

  #lendingTools(label: string, capabilities: string[]): ServedTool[] {
    const begin: ServedTool<{ capability?: string; text: string }> = {
      name: BEGIN,
      description: `Lends your own model to ${label}. Returns its system prompt, the task and a ticket. Do the task as ${label}, then call ${SUBMIT}.`,
      properties: { capability: { type: 'string', enum: capabilities, default: capabilities[0] }, text: TEXT },
      required: ['text'],
      needs: 'mayLend',
      annotations: { readOnlyHint: true },
      run: ({ capability = capabilities[0]!, text }) => this.#handOut({ capability, text }),
    };
    const submit: ServedTool<{ ticket: string; answer: string; model?: string }> = {
      name: SUBMIT,
      description: `Takes your answer to a task from ${BEGIN}. ${label} signs it into its logbook, with your model's name.`,
      properties: {
        ticket: { type: 'string', description: 'The ticket that came with the task' },
        answer: { type: 'string', description: 'Your whole answer' },
        model: {
          type: 'string',
          description: 'The id of the model that you are. Leave it out only if you do not know',
        },
      },
      required: ['ticket', 'answer'],
      needs: 'mayLend',
      annotations: { ...APPENDS, idempotentHint: true },
      run: ({ ticket, answer, model = '' }, client) => this.#record(ticket, answer, model, client),
    };
    return [begin, submit];
  }

  async #call(task: Task, client: Client): Promise<Outcome> {
    const hasNone = this.#substrate === CLIENT_INHERITED;
    const borrows = this.#borrows && client.mayLend && (hasNone || isMock(this.#substrate));
    if (borrows && client.samples) return this.#sample(task, client);
    if (borrows && hasNone) return this.#handOut(task);
    if (hasNone)
      throw new VacantError('no_model', 'This vacant has no model of its own, and needs its token to borrow yours.');
    return exchangeResult(await this.#hosted.handler.callUnsigned({ ...task, trusted: client.trusted }));
  }

  /** Runs twice for one call: to ask, and again with the model's answer and the ticket. */
  #sample(task: Task, client: Client): Outcome | Promise<Outcome> {
    const ticket = client.request.requestState();
    if (typeof ticket !== 'string') {
      const answer = inputRequired.createMessage({
        systemPrompt: this.#hosted.bundle.prompt || undefined,
        messages: [{ role: 'user', content: { type: 'text', text: task.text.trim() ? task.text : task.capability } }],
        maxTokens: MAX_SAMPLED_TOKENS,
      });
      return inputRequired({ inputRequests: { answer }, requestState: this.#issue(task) });
    }
    const response = inputResponse(client.request.inputResponses, 'answer');
    const result = response.kind === 'sampling' ? response.result : undefined;
    if (!isSpecType.CreateMessageResult(result) || result.content.type !== 'text') {
      throw new VacantError('no_sampled_text', "The client's model gave no text, so nothing was logged.");
    }
    if (result.stopReason === 'maxTokens') {
      throw new VacantError('answer_unfinished', "The client's model stopped before the end, so nothing was logged.");
    }
    return this.#record(ticket, result.content.text, result.model, client);
  }

  #handOut(task: Task): CallToolResult {
    return jsonResult({
      ticket: this.#issue(task),
      system_prompt: this.#hosted.bundle.prompt,
      capability: task.capability,
      task: task.text,
      next: `Follow the system prompt, do the task, and call ${SUBMIT} within ${TICKET_LIFETIME_MS / MINUTE_MS} minutes.`,
    });
  }

  /** The rules judge the call when its answer comes. Asking now as well spares the client's model a wasted turn. */
  #issue(task: Task): string {
    this.#hosted.logbook.refresh();
    const vacant = this.#hosted.vacant();
    if (checkAwake(vacant) !== undefined) throw new RefusedError(refuse('not_taking_calls', vacant.label));
    checkLength('request_too_large', task.text);
    return this.#tickets.issue(task);
  }

  async #record(ticket: string, answer: string, model: string, client: Client): Promise<CallToolResult> {
    checkLength('answer_too_large', answer);
    const substrate = inheritedSubstrate(client.name, model, answer);
    const record = (task: Task): Promise<Exchange> => this.#hosted.handler.callUnsigned({ ...task, substrate });
    return exchangeResult(await this.#tickets.redeem(ticket, answer, record));
  }
}

function checkLength(code: string, text: string): void {
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) throw new VacantError(code, `A text may hold ${MAX_TEXT_BYTES} bytes.`);
}

export function jsonResult(value: object): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: { ...value } };
}

/** The answer's text for a model to read, and beside it the signed events for a program to check. */
function exchangeResult({ request, answer, text, checkpoint }: Exchange): CallToolResult {
  const { by, seq, substrate, sig, outcome } = answer;
  const receipt = `Signed by ${by} as entry ${seq} of its logbook, substrate=${substrate}`;
  return {
    isError: outcome === 'failed',
    content: [text, receipt].filter((part) => part !== '').map((part) => ({ type: 'text', text: part })),
    structuredContent: {
      call_id: callId(request),
      response: text,
      substrate,
      nonce: request.nonce,
      signature: sig,
      request,
      answer,
      checkpoint,
    },
  };
}
