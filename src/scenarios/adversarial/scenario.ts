import { defineScenario } from '../scenario.ts';
import { castSides } from './cast.ts';
import { meterSides } from './meter.ts';
import { ADVERSARIAL_PARAMS } from './params.ts';
import { playSides } from './play.ts';
import { RING_ATTACKS, ringThreat } from './threat.ts';

export const adversarial = defineScenario({
  name: 'adversarial',
  summary: 'A ring of poor vacants praises itself among honest independents',
  seed: 666,
  params: ADVERSARIAL_PARAMS,
  blind: true,
  cast: castSides,
  play: playSides,
  meter: meterSides,
  threat: ringThreat,
  attacks: RING_ATTACKS,
});
