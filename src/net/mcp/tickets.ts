import { randomUUID } from 'node:crypto';
import { digestOf } from '../../engine/digest.ts';
import { MINUTE_MS } from '../../engine/time.ts';
import { VacantError } from '../../log/vacant-error.ts';

export const TICKET_LIFETIME_MS = 30 * MINUTE_MS;
const MAX_TICKETS = 10_000;
const MAX_HELD_CHARACTERS = 64 * 1024 * 1024;

export interface Task {
  capability: string;
  text: string;
}

interface Ticket<Receipt> {
  task: Task;
  expiresAt: number;
  characters: number;
  redeemed?: { digest: string; receipt: Promise<Receipt> };
}

/** Tasks that were handed to a client's model. Nothing is logged until the answer comes, and then only once. */
export class Tickets<Receipt> {
  readonly #tickets = new Map<string, Ticket<Receipt>>();
  #characters = 0;

  issue(task: Task): string {
    const id = randomUUID();
    const ticket = { task, expiresAt: Date.now() + TICKET_LIFETIME_MS, characters: 0 };
    this.#tickets.set(id, ticket);
    this.#hold(ticket, task.text);
    return id;
  }

  /** The same answer again gets the same receipt, so a client may retry. */
  redeem(id: string, answer: string, record: (task: Task) => Promise<Receipt>): Promise<Receipt> {
    const ticket = this.#tickets.get(id);
    if (ticket === undefined || ticket.expiresAt < Date.now()) {
      throw new VacantError('unknown_ticket', 'This ticket has expired or was never issued. Begin the task again.');
    }
    const digest = digestOf(answer);
    if (ticket.redeemed === undefined) {
      const receipt = record(ticket.task);
      ticket.redeemed = { digest, receipt };
      // After a refusal, such as of an answer that is too long, the ticket is still good.
      receipt.catch(() => delete ticket.redeemed);
      this.#hold(ticket, answer);
    }
    if (ticket.redeemed.digest === digest) return ticket.redeemed.receipt;
    throw new VacantError('ticket_used', 'This ticket already has another answer. Begin a new task.');
  }

  /** Drops the oldest tickets to make room. */
  #hold(ticket: Ticket<Receipt>, { length }: string): void {
    ticket.characters += length;
    this.#characters += length;
    for (const [id, oldest] of this.#tickets) {
      const full = this.#tickets.size > MAX_TICKETS || this.#characters > MAX_HELD_CHARACTERS;
      if (!full && oldest.expiresAt >= Date.now()) return;
      this.#tickets.delete(id);
      this.#characters -= oldest.characters;
    }
  }
}
