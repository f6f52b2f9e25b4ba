import { DEFAULT_ATTEMPTS } from '../../gate/delegate/delegate.ts';
import { flag } from '../command.ts';

/** Who answers a delegated task, and how often. */
export const workerFlags = {
  to: flag.text('to', 'The local vacant that answers. Default: the best by reputation', { placeholder: 'NAME' }),
  capability: flag.text('capability', 'Chooses among the vacants that offer this', { placeholder: 'NAME' }),
  substrate: flag.text('substrate', 'openai:MODEL or anthropic:MODEL; needs no vacant', { placeholder: 'SPEC' }),
  attempts: flag.integer('attempts', 'Tries', { default: DEFAULT_ATTEMPTS, min: 1, max: 100, placeholder: 'N' }),
};
