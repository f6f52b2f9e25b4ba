import type { SignMode } from '../../src/engine/events.ts';
import type { Settings } from '../../src/engine/params.ts';
import { runDemo } from '../../src/lab/run-demo.ts';
import { planRun } from '../../src/scenarios/plan.ts';
import { type Bench, elapsedMs, type Figure } from '../frame.ts';

interface Rate {
  events: number;
  reviews: number;
  detail: string;
}

const GIB = 1024 * 1024 * 1024;

export default async function* simulate({ v_ms, folder }: Bench): AsyncIterable<Figure> {
  /** Per V, for the median of whole runs: keys, cast, play, and the result with its intervals. Each has another seed. */
  async function rate(runs: number, set: Settings, sign?: SignMode): Promise<Rate> {
    const rates: Rate[] = [];
    for (let seed = 1; seed <= runs; seed++) {
      let events = 0;
      let reviews = 0;
      const ms = await elapsedMs(async () => {
        const { log, metrics } = await runDemo(planRun('market', { seed, set, sign }), { directory: sign && folder });
        events = log.events;
        reviews = metrics.n_reviews as number;
      });
      const detail = `${events} events in ${ms.toFixed(0)} ms`;
      rates.push({ events: (events * v_ms) / ms, reviews: (reviews * v_ms) / ms, detail });
    }
    return rates.sort((a, b) => a.events - b.events)[runs >> 1]!;
  }
  const figure = (work: string, { events, detail }: Rate, at_least: number): Figure => ({
    work,
    value: events,
    unit: 'events per V',
    target: { at_least },
    detail,
  });

  const unlogged = await rate(7, {});
  yield figure('market, 1,000 vacants, no log', unlogged, 60);
  yield { work: 'its reviews', value: unlogged.reviews, unit: 'per V', target: { at_least: 10 } };
  yield figure('sealed to disk', await rate(5, {}, 'seals'), 25);
  yield figure('every event signed, 10,000 calls', await rate(1, { calls: 10_000 }, 'each'), 1.5);
  yield figure('every event signed, 100,000 calls', await rate(1, {}, 'each'), 1.5);

  const large = await rate(1, { vacants: 100_000, calls: 1_000_000 });
  yield {
    work: '100,000 vacants, 1,000,000 calls',
    value: large.events / unlogged.events,
    unit: 'of the rate of 1,000',
    target: { at_least: 0.5 },
    detail: large.detail,
  };
  const peak = (process.resourceUsage().maxRSS * 1024) / GIB;
  yield { work: 'its peak memory', value: peak, unit: 'GiB', target: { at_most: 1 } };
}
