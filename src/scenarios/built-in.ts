import { matchName } from '../engine/params.ts';
import { adversarial } from './adversarial/scenario.ts';
import { codeReview } from './code-review.ts';
import { lawFirm } from './law-firm.ts';
import { market } from './market/scenario.ts';
import { multilingualTranslation } from './multilingual-translation.ts';
import type { Scenario } from './scenario.ts';
import { selfReplication } from './self-replication.ts';

export const SCENARIOS: readonly Scenario[] = [
  lawFirm,
  codeReview,
  multilingualTranslation,
  selfReplication,
  adversarial,
  market,
];

export function findScenario(name: string, own: readonly Scenario[] = []): Scenario {
  const all = [...own, ...SCENARIOS];
  const names = all.map((scenario) => scenario.name);
  return all[names.indexOf(matchName(name, names, 'scenario', `The scenarios are ${names.join(', ')}`))]!;
}
