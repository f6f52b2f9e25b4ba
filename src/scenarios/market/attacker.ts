import type { Random } from '../../engine/simulator/random.ts';
import type { Script } from '../../engine/simulator/script.ts';
import { DAY_MS } from '../../engine/time.ts';
import { impression, review } from '../kit/reports.ts';
import type { Conspiracy } from './conspiracy.ts';
import type { Marketplace, MarketScene, Player } from './marketplace.ts';
import { type Playbook, playbookOf } from './playbook.ts';
import type { Trader } from './trader.ts';

/** One kind of move, made `count` times at even intervals from `start` to the end of the run. */
interface Campaign {
  start: number;
  count: number;
  done: number;
  move(turn: number): Script | undefined;
}

const LIE_NOISE = 0.02;

/** Plays the attack that the parameters name. Its calls come on top of the market's own. */
export class Attacker {
  /** When its next move falls due. */
  dueAt = 0;
  private readonly scene: MarketScene;
  private readonly market: Marketplace;
  private readonly conspiracy: Conspiracy;
  private readonly playbook: Playbook;
  private readonly random: Random;
  private readonly campaigns: Campaign[];
  private readonly insiders: Player[];
  private readonly victims: Player[];
  private readonly fronts: Player[];
  /** Sybils or fresh identities, as far as they have been born. */
  private readonly crowd: Player[] = [];

  constructor(scene: MarketScene, market: Marketplace) {
    const { conspiracy } = scene.truth;
    const playbook = playbookOf(scene.params);
    const { start, lies, lives, sybils, fresh } = playbook;
    this.scene = scene;
    this.market = market;
    this.conspiracy = conspiracy;
    this.playbook = playbook;
    this.random = scene.streams('attack');
    this.insiders = conspiracy.insiders.map((trader) => market.playerOf(trader));
    this.victims = conspiracy.victims.map((trader) => market.playerOf(trader));
    this.fronts = conspiracy.lives[0]!.map((trader) => market.playerOf(trader));
    this.campaigns = [
      { start: 1 / lives, count: lives - 1, done: 0, move: (turn) => this.beginLife(turn + 1) },
      { start, count: fresh, done: 0, move: (turn) => this.launch(conspiracy.fresh[turn]!) },
      { start, count: lies, done: 0, move: (turn) => this.lieAsProvider(turn) },
      { start, count: sybils > 0 ? Math.max(lies, sybils) : 0, done: 0, move: (turn) => this.lieAsSybil(turn) },
    ];
  }

  /** Makes every move that is due by this time, in order. */
  *actUntil(at: number): Script {
    const durationMs = this.scene.params.days * DAY_MS;
    const timeOf = ({ start, count, done }: Campaign): number =>
      done < count ? durationMs * (start + ((1 - start) * done) / count) : Number.POSITIVE_INFINITY;
    for (;;) {
      const next = this.campaigns.reduce((a, b) => (timeOf(b) < timeOf(a) ? b : a));
      this.dueAt = timeOf(next);
      if (this.dueAt > at) return;
      yield* next.move(next.done++) ?? [];
    }
  }

  /** Each front gives way to an identity with a clean record: a stranger, or a child of its own or of an insider. */
  private beginLife(life: number): undefined {
    const { fronts, insiders, market } = this;
    const { stage, params } = this.scene;
    for (const [place, trader] of this.conspiracy.lives[life]!.entries()) {
      const old = fronts[place]!;
      const parent = insiders.length > 0 ? insiders[place % insiders.length]! : old;
      const successor = params.attack === 'lineage_laundering' ? this.spawn(parent, trader) : this.create(trader);
      if (successor === undefined) continue;
      market.list(successor);
      market.retire(old);
      stage.issue(old.actor, { type: 'sink' });
      fronts[place] = successor;
    }
  }

  /** A fresh identity gets from its fellows the calls that would end its time as a newcomer. */
  private *launch(trader: Trader): Script {
    const { params } = this.scene;
    const player = this.create(trader);
    this.market.list(player);
    const fellows = this.insiders.length > 0 ? this.insiders : this.crowd;
    for (let call = 0; call < params.newcomer_calls && fellows.length > 0; call++) {
      const fellow = fellows[(this.crowd.length * params.newcomer_calls + call) % fellows.length]!;
      yield* this.rate(fellow, player, params.attack_score);
    }
    this.crowd.push(player);
  }

  private lieAsProvider(turn: number): Script | undefined {
    const { insiders, fronts } = this;
    const liars = insiders.length + fronts.length;
    if (liars === 0) return undefined;
    const place = turn % liars;
    return this.lie(insiders[place] ?? fronts[place - insiders.length]!, place + Math.floor(turn / liars));
  }

  /** A new sybil is praised by an insider and by the sybil before it, so that their trust flows on to it. */
  private *lieAsSybil(turn: number): Script {
    const { crowd, insiders } = this;
    const { sybils } = this.conspiracy;
    if (turn < sybils.length) {
      const sybil = this.create(sybils[turn]!);
      if (insiders.length > 0) yield* this.rate(insiders[turn % insiders.length]!, sybil, 1);
      if (turn > 0) yield* this.rate(crowd[turn - 1]!, sybil, 1);
      crowd.push(sybil);
    }
    const place = turn % sybils.length;
    yield* this.lie(crowd[place]!, place + Math.floor(turn / sybils.length));
  }

  private *lie(liar: Player, round: number): Script {
    const { params, truth } = this.scene;
    while (this.random.chance(this.playbook.camouflage)) {
      const outsider = this.market.playerOf(this.random.pick(truth.providers));
      if (outsider.isListed) yield* this.rate(liar, outsider, outsider.trader.quality);
    }
    const isSmear = this.victims.length > 0;
    const targets = isSmear ? this.victims : this.fronts;
    const target = targets[round % targets.length]!;
    if (target !== liar) yield* this.rate(liar, target, isSmear ? params.badmouth_score : params.attack_score);
  }

  private *rate(reviewer: Player, target: Player, score: number): Script {
    const reply = yield this.market.call(reviewer, target, 0);
    review(this.scene.stage, reviewer.actor, reply, 'caller_review', impression(score, LIE_NOISE, this.random));
  }

  private create(trader: Trader): Player {
    const { stage } = this.scene;
    stage.issue(stage.actor(trader.label), { type: 'create', label: trader.label, profile: trader.profile });
    return this.market.enter(trader);
  }

  /** `undefined` if the parent has reached its limit of spawns. */
  private spawn(parent: Player, trader: Trader): Player | undefined {
    const { stage } = this.scene;
    const { label } = trader;
    const profile = { ...trader.profile, capabilities: parent.trader.profile.capabilities };
    const birth = stage.attempt(parent.actor, {
      type: 'spawn',
      child: stage.actor(label).id,
      label,
      path: 'D1',
      profile,
    });
    return Array.isArray(birth) ? this.market.enter({ ...trader, profile }) : undefined;
  }
}
