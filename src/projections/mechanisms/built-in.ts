import { type ChoiceParam, choiceParam } from '../../engine/params.ts';
import { anchored } from './anchored.ts';
import { floor } from './floor.ts';
import type { Mechanism } from './mechanism.ts';

/** The first is the default. */
export const MECHANISMS: readonly Mechanism[] = [anchored, floor];

export function mechanismParam(mechanisms: readonly Mechanism[]): ChoiceParam {
  const names = mechanisms.map(({ name }) => name);
  return choiceParam(names[0]!, names, 'How reviews are weighed');
}
