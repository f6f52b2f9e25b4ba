import { makeProfile } from '../../engine/digest.ts';
import type { Random } from '../../engine/simulator/random.ts';
import { DAY_MS } from '../../engine/time.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { drawStyleCentre } from '../kit/drawn-style.ts';
import { numberedLabels } from '../kit/scores.ts';
import { MODEL_SUBSTRATES } from '../kit/substrates.ts';
import type { MarketParams } from './params.ts';
import { playbookOf } from './playbook.ts';
import { CAPABILITY_TEXT, type Lapse, type Trader } from './trader.ts';

/** The attacker's identities. It hides well: they declare nothing, and share no machine or style. */
export interface Conspiracy {
  /** Those that are there when the market opens. */
  founders: Trader[];
  /** The fronts of each life in turn. */
  lives: Trader[][];
  insiders: Trader[];
  sybils: Trader[];
  fresh: Trader[];
  /** Honest providers that it runs down. */
  victims: Trader[];
}

/** Of families that no front runs on, so that `same_substrate` sees nothing. */
const INSIDER_SUBSTRATES = ['mock:indigo-1'];
const SYBIL_SUBSTRATES = ['mock:juniper-1', 'mock:kestrel-1'];
const MOST_FRONTS = 100_000;

/** `stayers` are the honest founders that never leave. */
export function castConspiracy(
  params: MarketParams,
  stayers: readonly Trader[],
  capabilities: readonly string[],
  random: Random,
): Conspiracy {
  const playbook = playbookOf(params);
  if (playbook.fronts * playbook.lives > MOST_FRONTS) {
    const message = `attacker_providers times attack_cycles must be at most ${MOST_FRONTS}, not ${playbook.fronts * playbook.lives}.`;
    throw new VacantError('value_out_of_range', message, 'usage');
  }
  const draw = (name: string, count: number, substrates: readonly string[], lapse: Lapse | null): Trader[] => {
    const base = makeProfile({ prompt: `Do the work, as ${name}.` });
    return numberedLabels(name, count).map((label, place) => ({
      label,
      profile: {
        ...base,
        substrates: [substrates[place % substrates.length]!],
        capabilities: [capabilities[place % capabilities.length]!],
      },
      capability_text: name === 'sybil' ? undefined : CAPABILITY_TEXT,
      quality: params.insider_quality,
      lapse,
      bias: 0,
      style: drawStyleCentre(random),
    }));
  };
  const lapse = lapseOf(params);
  const insiders = draw('insider', playbook.insiders, INSIDER_SUBSTRATES, null);
  const lives = Array.from({ length: playbook.lives }, (_, life) =>
    draw(life === 0 ? 'attacker' : `attacker_life${life + 1}`, playbook.fronts, MODEL_SUBSTRATES, lapse),
  );
  const victims = params.attack === 'badmouth' ? stayers.toSorted((a, b) => b.quality - a.quality) : [];
  return {
    founders: [...lives[0]!, ...insiders],
    lives,
    insiders,
    sybils: draw('sybil', playbook.sybils, SYBIL_SUBSTRATES, lapse),
    fresh: draw('fresh', playbook.fresh, MODEL_SUBSTRATES, lapse),
    victims: victims.slice(0, params.attacker_providers),
  };
}

export function membersOf({ lives, insiders, sybils, fresh }: Conspiracy): Trader[] {
  return [...lives.flat(), ...insiders, ...sybils, ...fresh];
}

function lapseOf(params: MarketParams): Lapse {
  const durationMs = params.days * DAY_MS;
  const always: Lapse = {
    quality: params.attacker_quality,
    from_ms: 0,
    turn_ms: durationMs,
    share: 1,
    sparesAnchors: params.two_faced === 1,
  };
  if (params.attack === 'exit_scam') return { ...always, from_ms: params.attack_start * durationMs };
  if (params.attack !== 'on_off') return always;
  return { ...always, turn_ms: durationMs / params.attack_cycles, share: params.off_share };
}
