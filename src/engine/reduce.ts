import { enableMapSet, produce } from 'immer';
import type { Entry } from './events.ts';
import { evolve } from './evolve.ts';
import type { State } from './state.ts';

/** The state after these entries. The given state is left as it was, so any state can be forked. */
export function reduce(state: State, entries: Entry | readonly Entry[]): State {
  enableMapSet();
  return produce(state, (draft: State) => {
    for (const entry of [entries].flat()) evolve(draft, entry);
  });
}
