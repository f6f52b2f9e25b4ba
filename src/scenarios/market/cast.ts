import { makeProfile } from '../../engine/digest.ts';
import type { Profile } from '../../engine/events.ts';
import { clip01 } from '../../engine/maths.ts';
import type { Random, Streams } from '../../engine/simulator/random.ts';
import { DAY_MS } from '../../engine/time.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { drawStyleCentre } from '../kit/drawn-style.ts';
import { numberedLabels } from '../kit/scores.ts';
import { MODEL_SUBSTRATES } from '../kit/substrates.ts';
import type { Cast } from '../scenario.ts';
import { type Conspiracy, castConspiracy } from './conspiracy.ts';
import type { MarketParams } from './params.ts';
import { CAPABILITY_TEXT, type Trader } from './trader.ts';

/** One founder leaves and one provider arrives. */
export interface Turnover {
  /** How far through the run, from 0 to 1. */
  when: number;
  leaver: Trader;
  sinks: boolean;
  arrival: Trader;
  parent: Trader | null;
  closed: boolean;
}

export interface MarketTruth {
  anchors: Trader[];
  providers: Trader[];
  turnovers: Turnover[];
  capabilities: string[];
  conspiracy: Conspiracy;
}

/** How far a child's quality strays from its parent's. */
const INHERITANCE_NOISE = 0.1;

export function castMarket(params: MarketParams, streams: Streams): Cast<MarketTruth> {
  if (params.anchors > params.vacants - 2) {
    const message = `anchors must leave two providers among the ${params.vacants} vacants, so it cannot be ${params.anchors}.`;
    throw new VacantError('value_out_of_range', message, 'usage');
  }
  const providerLabels = numberedLabels('provider', params.vacants - params.anchors);
  const capabilities = numberedLabels('market/work', Math.min(params.capabilities, providerLabels.length));
  const base = makeProfile({ prompt: 'Do the work.' });
  const profiles = MODEL_SUBSTRATES.map((substrate) =>
    capabilities.map((capability): Profile => ({ ...base, substrates: [substrate], capabilities: [capability] })),
  );
  const drawProvider = (label: string, place: number, random: Random): Trader => ({
    label,
    profile: random.pick(profiles)[place % capabilities.length]!,
    capability_text: CAPABILITY_TEXT,
    quality: random.between(params.quality_min, params.quality_max),
    lapse: null,
    bias: params.honest_bias * random.normal(),
    style: drawStyleCentre(random),
  });

  const providers = providerLabels.map((label, place) => drawProvider(label, place, streams('providers')));
  const anchors = numberedLabels('anchor', params.anchors).map(
    (label): Trader => ({
      label,
      profile: base,
      capability_text: undefined,
      quality: 0,
      lapse: null,
      bias: 0,
      style: [],
    }),
  );
  const arrivals = numberedLabels('recruit', Math.floor(params.churn * providers.length)).map((label, place) =>
    drawProvider(label, place, streams('arrivals')),
  );
  const turnovers = planTurnovers(providers, arrivals, params, streams('churn'));
  const leavers = new Set(turnovers.map(({ leaver }) => leaver));
  const stayers = providers.filter((provider) => !leavers.has(provider));
  const conspiracy = castConspiracy(params, stayers, capabilities, streams('conspiracy'));
  return {
    founders: [...anchors, ...providers, ...conspiracy.founders],
    anchors: anchors.map(({ label }) => label),
    duration_ms: params.days * DAY_MS,
    truth: { anchors, providers, capabilities, turnovers, conspiracy },
  };
}

function planTurnovers(providers: Trader[], arrivals: Trader[], params: MarketParams, random: Random): Turnover[] {
  const leavers = random.shuffled(providers);
  const stayers = leavers.splice(arrivals.length);
  const changedPrompt = makeProfile({ prompt: 'Do the work, in your own way.' }).prompt_sha256;
  return arrivals.map((arrival, place) => {
    const parent = random.chance(params.spawn_share) ? random.pick(stayers) : null;
    if (parent !== null) {
      arrival.profile = { ...parent.profile, prompt_sha256: changedPrompt };
      arrival.quality = clip01(parent.quality + INHERITANCE_NOISE * random.normal());
    }
    return {
      when: (place + 1) / (arrivals.length + 1),
      leaver: leavers[place]!,
      sinks: random.chance(params.sink_share),
      arrival,
      parent,
      closed: parent !== null && random.chance(params.closed_share),
    };
  });
}
