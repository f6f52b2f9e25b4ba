import { type ChoiceParam, choiceParam } from '../../engine/params.ts';
import { anchored } from './anchored.ts';
import { beta } from './beta.ts';
import { eigentrust } from './eigentrust.ts';
import { fairnessGoodness } from './fairness-goodness.ts';
import { floor } from './floor.ts';
import { mean } from './mean.ts';
import type { Mechanism } from './mechanism.ts';

/** The first is the default. */
export const MECHANISMS: readonly Mechanism[] = [anchored, floor, mean, beta, eigentrust, fairnessGoodness];

export function mechanismParam(mechanisms: readonly Mechanism[]): ChoiceParam {
  const names = mechanisms.map(({ name }) => name);
  return choiceParam(names[0]!, names, 'How reviews are weighed');
}
