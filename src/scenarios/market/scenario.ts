import { defineScenario } from '../scenario.ts';
import { castMarket } from './cast.ts';
import { meterMarket } from './meter.ts';
import { MARKET_PARAMS } from './params.ts';
import { playMarket } from './play.ts';
import { MARKET_ATTACKS, marketThreat } from './threat.ts';

const HALF_DAY_SECONDS = 43_200;

export const market = defineScenario({
  name: 'market',
  summary: 'Many providers call and review one another for a month, routed by reputation',
  seed: 1,
  sign: 'seals',
  params: MARKET_PARAMS,
  // At one a minute, a month of heartbeats would outnumber the market's own events a hundred to one.
  defaults: { heartbeat_seconds: HALF_DAY_SECONDS, custody_heartbeat_seconds: HALF_DAY_SECONDS },
  cast: castMarket,
  play: playMarket,
  meter: meterMarket,
  threat: marketThreat,
  attacks: MARKET_ATTACKS,
});
