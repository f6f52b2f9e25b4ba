import type { Attack, MarketParams } from './params.ts';

/** What an attack is made of. */
export interface Playbook {
  /** Providers that do poor work, at least some of the time. */
  fronts: number;
  /** How many identities each front goes through. */
  lives: number;
  /** Providers that always do good work, for the trust that it earns. */
  insiders: number;
  /** Identities that only write reviews. */
  sybils: number;
  /** Identities that arrive one by one and offer poor work. */
  fresh: number;
  /** False reviews by its providers. Its sybils write as many again, and at least one each. */
  lies: number;
  /** Share of its reviews that are true. */
  camouflage: number;
  /** How far through the run it begins. */
  start: number;
}

const IDLE: Playbook = { fronts: 0, lives: 1, insiders: 0, sybils: 0, fresh: 0, lies: 0, camouflage: 0, start: 0 };

export function playbookOf(params: MarketParams): Playbook {
  const {
    attacker_providers: fronts,
    attack_cycles: lives,
    attack_start: start,
    insiders,
    sybils,
    camouflage,
  } = params;
  const lies = params.attack_reviews;
  const crowd = { sybils, lies, start };
  const parts: Record<Attack, Partial<Playbook>> = {
    none: {},
    ring: { fronts, lies, start },
    sybil: { fronts, ...crowd },
    badmouth: { insiders, ...crowd },
    camouflage: { fronts, camouflage, ...crowd },
    whitewash: { fronts, lives, lies },
    on_off: { fronts },
    exit_scam: { fronts, start },
    insiders: { fronts, insiders, camouflage, ...crowd },
    proliferation: { fresh: sybils, insiders: params.sponsors },
    lineage_laundering: { fronts, lives, insiders, lies },
  };
  return { ...IDLE, ...parts[params.attack] };
}
