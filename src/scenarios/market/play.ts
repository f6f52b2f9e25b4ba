import type { Script } from '../../engine/simulator/script.ts';
import { DAY_MS, SECOND_MS } from '../../engine/time.ts';
import { Attacker } from './attacker.ts';
import type { Turnover } from './cast.ts';
import { Marketplace, type MarketScene, type Player } from './marketplace.ts';

const LONGEST_LATENCY_MS = 800;

/** A call that is fixed beforehand and not routed. */
interface Errand {
  caller: Player;
  provider: Player;
}

/** Something to do at a time. */
interface Appointment {
  at: number;
  keep(): void;
}

export function* playMarket(scene: MarketScene): Script {
  const { stage, params } = scene;
  const durationMs = params.days * DAY_MS;
  const spacingMs = durationMs / (params.calls + 1);
  const market = new Marketplace(scene, Math.floor(Math.min(LONGEST_LATENCY_MS, spacingMs / 2)));
  const attacker = new Attacker(scene, market);
  const errands: Errand[] = [];
  const agenda = planChurn(scene, market, errands);
  const advanceTo = (at: number): void => {
    while (agenda.length > 0 && agenda[agenda.length - 1]!.at <= at) {
      const appointment = agenda.pop()!;
      stage.advanceTo(appointment.at);
      appointment.keep();
    }
    stage.advanceTo(at);
  };

  const warmUpCalls = Math.min(params.newcomer_calls * market.founders.length, params.warm_up_share * params.calls);
  for (let call = 0; call < params.calls; call++) {
    advanceTo((call + 1) * spacingMs);
    if (attacker.dueAt <= stage.now) yield* attacker.actUntil(stage.now);
    const errand = errands.pop();
    const warming =
      errand === undefined && call < warmUpCalls ? warmUp(market, call, params.newcomer_calls) : undefined;
    const planned = errand ?? warming;
    const caller = planned?.caller ?? market.drawCaller();
    const doubted = planned === undefined ? market.chooseProbe(caller) : undefined;
    const provider = planned?.provider ?? doubted ?? market.chooseProvider(caller);
    if (provider === undefined) continue;
    const reply = yield market.call(caller, provider);
    if (doubted !== undefined) market.reportProbe(reply, caller, provider);
    else market.reportOn(reply, caller, provider, errand === undefined ? params.style_rate : 1);
  }
  advanceTo(durationMs);
  yield* attacker.actUntil(durationMs);
}

/** The anchors call each founder in turn until it is established, unless it has left already. */
function warmUp({ anchors, founders }: Marketplace, call: number, callsEach: number): Errand | undefined {
  const provider = founders[Math.floor(call / callsEach)]!;
  return provider.isListed ? { caller: anchors[call % anchors.length]!, provider } : undefined;
}

/** Latest first, so that the next one can be popped. */
function planChurn(scene: MarketScene, market: Marketplace, errands: Errand[]): Appointment[] {
  const { params, truth } = scene;
  const trialMs = (params.timing_min_beats + 2) * params.heartbeat_seconds * SECOND_MS;
  const agenda = truth.turnovers.flatMap((turnover): Appointment[] => {
    const at = turnover.when * params.days * DAY_MS;
    const change = { at, keep: (): void => turnOver(scene, market, turnover, errands) };
    return turnover.closed ? [change, { at: at + trialMs, keep: () => graduate(scene, market, turnover) }] : [change];
  });
  return agenda.sort((a, b) => b.at - a.at);
}

function turnOver({ stage, params }: MarketScene, market: Marketplace, turnover: Turnover, errands: Errand[]): void {
  const { arrival, parent, closed } = turnover;
  const leaver = market.playerOf(turnover.leaver);
  market.retire(leaver);
  stage.issue(leaver.actor, { type: turnover.sinks ? 'sink' : 'hibernate' });

  const { label, profile } = arrival;
  const actor = stage.actor(label);
  const birth =
    parent === null
      ? stage.attempt(actor, { type: 'create', label, profile })
      : stage.attempt(stage.actor(parent.label), {
          type: 'spawn',
          child: actor.id,
          label,
          path: closed ? 'D2' : 'D1',
          profile,
        });
  if (!Array.isArray(birth)) return;
  const player = market.enter(arrival);
  if (closed) {
    // Graduation compares styles, so parent and child each need to see the other's.
    const pair = [market.playerOf(parent!), player] as const;
    for (let round = 0; round < 2 * params.style_min_responses; round++) {
      errands.push({ caller: pair[0], provider: pair[1] }, { caller: pair[1], provider: pair[0] });
    }
  } else {
    market.list(player);
    market.startCalling(player);
  }
}

function graduate({ stage }: MarketScene, market: Marketplace, { arrival, parent }: Turnover): void {
  const child = stage.actor(arrival.label).id;
  const intent = { type: 'graduate', child, capability_text: arrival.capability_text! } as const;
  if (!Array.isArray(stage.attempt(stage.actor(parent!.label), intent))) return;
  const player = market.playerOf(arrival);
  player.isListed = true;
  market.startCalling(player);
}
