import type { Actor } from '../../engine/simulator/actor.ts';
import type { Random } from '../../engine/simulator/random.ts';
import type { Call, Reply } from '../../engine/simulator/script.ts';
import type { Stage } from '../../engine/simulator/stage.ts';
import type { Vacant } from '../../engine/state.ts';
import { Probes } from '../../projections/routing/probes.ts';
import { type RouteRequest, route } from '../../projections/routing/route.ts';
import type { World } from '../../projections/world.ts';
import { drawStyle } from '../kit/drawn-style.ts';
import { impression, observeStyle, reportAdoption, review } from '../kit/reports.ts';
import type { Scene } from '../scenario.ts';
import type { MarketTruth } from './cast.ts';
import type { MARKET_PARAMS, MarketParams } from './params.ts';
import { CAPABILITY_TEXT, qualityAt, type Trader } from './trader.ts';

export type MarketScene = Scene<typeof MARKET_PARAMS, MarketTruth>;

/** A trader that has been born, with all that a call needs in one place. */
export interface Player {
  trader: Trader;
  actor: Actor;
  capability: string;
  substrate: string;
  /** Its place among the callers, or -1 while it makes no calls. */
  place: number;
  isAnchor: boolean;
  isListed: boolean;
}

/** Who is in the market, and how they call and review one another. */
export class Marketplace {
  readonly anchors: Player[];
  readonly founders: Player[];
  private readonly stage: Stage;
  private readonly world: World;
  private readonly params: MarketParams;
  private readonly capabilities: string[];
  private readonly latencyMs: number;
  /** By vacant index. */
  private readonly players: Player[] = [];
  private readonly callers: Player[] = [];
  private readonly holdOut: RouteRequest['holdOut'];
  private readonly probes: Probes;
  private readonly probing: Random;
  private readonly demand: Random;
  private readonly routing: Random;
  private readonly opinions: Random;
  private readonly styles: Random;

  constructor({ stage, world, params, truth, streams }: MarketScene, latencyMs: number) {
    this.stage = stage;
    this.world = world;
    this.params = params;
    this.capabilities = truth.capabilities;
    this.latencyMs = latencyMs;
    this.holdOut = { ucb: params.acceptable_ucb, most: params.longlist };
    this.probes = new Probes(world, {
      batch: params.probe_batch,
      allowance: params.probe_allowance,
      threshold: params.probe_threshold,
    });
    this.probing = streams('probing');
    this.demand = streams('demand');
    this.routing = streams('routing');
    this.opinions = streams('opinions');
    this.styles = streams('styles');
    this.anchors = truth.anchors.map((trader) => this.enter(trader));
    for (const anchor of this.anchors) anchor.isAnchor = true;
    // The attacker's come first, so that a short warm-up does not leave them out.
    this.founders = [...truth.conspiracy.founders, ...truth.providers].map((trader) => this.enter(trader));
    for (const player of this.founders) player.isListed = true;
    for (const player of this.founders.slice(truth.conspiracy.founders.length)) this.startCalling(player);
  }

  enter(trader: Trader): Player {
    const { capabilities, substrates } = trader.profile;
    const actor = this.stage.actor(trader.label);
    const player = {
      trader,
      actor,
      capability: capabilities[0] ?? '',
      substrate: substrates[0]!,
      place: -1,
      isAnchor: false,
      isListed: false,
    };
    this.players[this.world.byLabel(trader.label)!.index] = player;
    return player;
  }

  playerOf({ label }: Trader | Vacant): Player {
    return this.players[this.world.byLabel(label)!.index]!;
  }

  list(player: Player): void {
    this.stage.issue(player.actor, { type: 'publish', capability_text: CAPABILITY_TEXT });
    player.isListed = true;
  }

  startCalling(player: Player): void {
    player.place = this.callers.push(player) - 1;
  }

  /** It neither takes calls nor makes them any more. */
  retire(player: Player): void {
    player.isListed = false;
    if (player.place < 0) return;
    const last = this.callers.pop()!;
    if (last !== player) {
      this.callers[player.place] = last;
      last.place = player.place;
    }
    player.place = -1;
  }

  drawCaller(): Player {
    return this.demand.pick(this.demand.chance(this.params.anchor_share) ? this.anchors : this.callers);
  }

  /** The provider in doubt on whom this caller spends its call, if it is an anchor and does. */
  chooseProbe(caller: Player): Player | undefined {
    if (!caller.isAnchor || !this.probing.chance(this.params.probe_share)) return undefined;
    const doubted = this.probes.take();
    const player = doubted && this.players[doubted.index]!;
    return player?.isListed ? player : undefined;
  }

  /** Routes a call for some capability, or gives `undefined` if nobody else offers anything. */
  chooseProvider(caller: Player): Player | undefined {
    const { capabilities } = this;
    const first = this.demand.below(capabilities.length);
    for (let tried = 0; tried < capabilities.length; tried++) {
      const capability = capabilities[(first + tried) % capabilities.length]!;
      const request = { capability, caller: caller.actor.id, shortlist: this.params.shortlist, holdOut: this.holdOut };
      const chosen = route(this.world, request, this.routing);
      if (chosen !== undefined) return this.players[chosen.index]!;
    }
    return undefined;
  }

  call(caller: Player, { actor, capability, substrate }: Player, latency_ms = this.latencyMs): Call {
    return { from: caller.actor, to: actor, capability, work: { substrate, latency_ms } };
  }

  reportProbe(reply: Reply, { actor }: Player, provider: Player): void {
    const quality = qualityAt(provider.trader, this.stage.timeFor(actor), true);
    review(this.stage, actor, reply, 'redteam_probe', impression(quality, this.params.honest_noise, this.opinions));
  }

  reportOn(reply: Reply, { actor, trader, isAnchor }: Player, provider: Player, styleRate: number): void {
    const { stage, opinions, params } = this;
    const quality = qualityAt(provider.trader, stage.timeFor(actor), isAnchor);
    review(stage, actor, reply, 'caller_review', impression(quality + trader.bias, params.honest_noise, opinions));
    if (opinions.chance(params.adoption_rate)) reportAdoption(stage, actor, reply, opinions.chance(quality));
    if (this.styles.chance(styleRate)) observeStyle(stage, actor, reply, drawStyle(provider.trader.style, this.styles));
  }
}
