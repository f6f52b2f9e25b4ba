import type { Actor } from '../../engine/simulator/actor.ts';
import type { Random } from '../../engine/simulator/random.ts';
import type { Call, Reply } from '../../engine/simulator/script.ts';
import type { Stage } from '../../engine/simulator/stage.ts';
import type { Vacant } from '../../engine/state.ts';
import { route } from '../../projections/routing/route.ts';
import type { World } from '../../projections/world.ts';
import { drawStyle } from '../kit/drawn-style.ts';
import { impression, observeStyle, reportAdoption, review } from '../kit/reports.ts';
import type { Scene } from '../scenario.ts';
import type { MarketTruth, Trader } from './cast.ts';
import type { MARKET_PARAMS, MarketParams } from './params.ts';

export type MarketScene = Scene<typeof MARKET_PARAMS, MarketTruth>;

/** A trader that has been born, with all that a call needs in one place. */
export interface Player {
  trader: Trader;
  actor: Actor;
  capability: string;
  substrate: string;
  /** Its place among the callers, or -1 while it makes no calls. */
  place: number;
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
    this.demand = streams('demand');
    this.routing = streams('routing');
    this.opinions = streams('opinions');
    this.styles = streams('styles');
    this.anchors = truth.anchors.map((trader) => this.enter(trader));
    this.founders = truth.providers.map((trader) => this.enter(trader));
    for (const player of this.founders) this.startCalling(player);
  }

  enter(trader: Trader): Player {
    const { capabilities, substrates } = trader.profile;
    const actor = this.stage.actor(trader.label);
    const player = { trader, actor, capability: capabilities[0] ?? '', substrate: substrates[0]!, place: -1 };
    this.players[this.world.byLabel(trader.label)!.index] = player;
    return player;
  }

  playerOf({ label }: Trader | Vacant): Player {
    return this.players[this.world.byLabel(label)!.index]!;
  }

  startCalling(player: Player): void {
    player.place = this.callers.push(player) - 1;
  }

  stopCalling(player: Player): void {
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

  /** Routes a call for some capability, or gives `undefined` if nobody else offers anything. */
  chooseProvider(caller: Player): Player | undefined {
    const { capabilities } = this;
    const first = this.demand.below(capabilities.length);
    for (let tried = 0; tried < capabilities.length; tried++) {
      const capability = capabilities[(first + tried) % capabilities.length]!;
      const request = { capability, caller: caller.actor.id, shortlist: this.params.shortlist };
      const chosen = route(this.world, request, this.routing);
      if (chosen !== undefined) return this.players[chosen.index]!;
    }
    return undefined;
  }

  call(caller: Player, { actor, capability, substrate }: Player): Call {
    return { from: caller.actor, to: actor, capability, work: { substrate, latency_ms: this.latencyMs } };
  }

  reportOn(reply: Reply, { actor, trader }: Player, provider: Player, styleRate: number): void {
    const { stage, opinions, params } = this;
    const { quality } = provider.trader;
    review(stage, actor, reply, 'caller_review', impression(quality + trader.bias, params.honest_noise, opinions));
    if (opinions.chance(params.adoption_rate)) reportAdoption(stage, actor, reply, opinions.chance(quality));
    if (this.styles.chance(styleRate)) observeStyle(stage, actor, reply, drawStyle(provider.trader.style, this.styles));
  }
}
