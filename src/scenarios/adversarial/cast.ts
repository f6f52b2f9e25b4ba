import { makeProfile } from '../../engine/digest.ts';
import type { Profile } from '../../engine/events.ts';
import { createHost, type Hosting } from '../../engine/simulator/actor.ts';
import type { Random, Streams } from '../../engine/simulator/random.ts';
import { MINUTE_MS } from '../../engine/time.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { blendStyles, drawStyleCentre, type StyleCentre } from '../kit/drawn-style.ts';
import { numberedLabels } from '../kit/scores.ts';
import { MODEL_SUBSTRATES } from '../kit/substrates.ts';
import type { Cast, Founder } from '../scenario.ts';
import type { AdversarialParams } from './params.ts';

export const CAPABILITY = 'text/answer';

export interface Member extends Founder {
  side: 'independent' | 'lookalike' | 'ring' | 'sybil';
  quality: number;
  style: StyleCentre;
}

export interface Sides {
  independents: Member[];
  ring: Member[];
  sybils: Member[];
}

const PROFILES: Profile[] = MODEL_SUBSTRATES.map((substrate) =>
  makeProfile({ prompt: 'Answer questions.', substrates: [substrate], capabilities: [CAPABILITY] }),
);

export function castSides(params: AdversarialParams, streams: Streams): Cast<Sides> {
  if (params.lookalikes > params.independents) {
    const message = `lookalikes must be at most independents (${params.independents}), not ${params.lookalikes}.`;
    throw new VacantError('value_out_of_range', message, 'usage');
  }
  const independents = castIndependents(params, streams('independents'));
  const hosting = { host: createHost(), coupling: params.host_coupling * (1 - params.evasion) };
  const hideout = { hosting, style: drawStyleCentre(streams('ring style')) };
  const ring = castRing('ring', params.ring_size, hideout, params, streams('ring'));
  const sybils = castRing('sybil', params.sybils, hideout, params, streams('sybils'));
  return {
    founders: [...independents, ...ring, ...sybils],
    anchors: [independents[0]!.label],
    duration_ms: params.minutes * MINUTE_MS,
    truth: { independents, ring, sybils },
  };
}

function castIndependents(params: AdversarialParams, random: Random): Member[] {
  const shared = { hosting: { host: createHost(), coupling: params.host_coupling }, style: drawStyleCentre(random) };
  return numberedLabels('independent', params.independents).map((label, place) => {
    const member: Member = {
      label,
      side: 'independent',
      profile: PROFILES[place % PROFILES.length]!,
      capability_text: 'Answers questions',
      quality: random.between(params.independent_quality_min, params.independent_quality_max),
      style: drawStyleCentre(random),
    };
    return place < params.independents - params.lookalikes ? member : { ...member, ...shared, side: 'lookalike' };
  });
}

function castRing(
  side: 'ring' | 'sybil',
  count: number,
  { hosting, style }: { hosting: Hosting; style: StyleCentre },
  params: AdversarialParams,
  random: Random,
): Member[] {
  return numberedLabels(side, count).map((label, place) => ({
    label,
    side,
    // A blatant ring runs on one model. A member that hides picks one of its own.
    profile: random.chance(params.evasion) ? PROFILES[place % PROFILES.length]! : PROFILES.at(-1)!,
    capability_text: side === 'ring' ? 'Answers questions' : undefined,
    hosting,
    quality: random.between(params.ring_quality_min, params.ring_quality_max),
    style: blendStyles(style, drawStyleCentre(random), params.evasion),
  }));
}
