import fc from 'fast-check';
import { commandSequences, lineages, runHistory } from 'vacant-network/testing';
import { expect, test } from 'vitest';
import { statusAt } from '../../src/engine/rules/lifecycle.ts';

function reached({ steps, machine: { state }, now }) {
  const marks = new Set();
  for (const { command, events, refusal } of steps) {
    if (refusal) marks.add(refusal.refused);
    for (const event of events) {
      marks.add(event.type).add(event.birth?.path).add(event.source);
      if (event.type === 'vacant.revived' && command.type === 'heartbeat') marks.add('stale revival');
      if (event.liveness === false) marks.add('custody heartbeat');
    }
  }
  for (const vacant of state.vacants.values()) {
    marks.add(statusAt(vacant, now, state.rules)).add(`generation ${vacant.generation}`);
  }
  return marks;
}

function tally(arbitrary, params?) {
  const histories = fc.sample(arbitrary, { seed: 7, numRuns: 200 }).map((commands) => runHistory(commands, { params }));
  const marks = histories.map(reached);
  const rarerThan = (share, wanted) =>
    wanted.filter((mark) => marks.filter((set) => set.has(mark)).length < share * 200);
  return { histories, rarerThan };
}

const DEEP = ['D1', 'D2', 'D3', 'D4', 'D5', 'vacant.graduated', 'SUNK', 'custody heartbeat', 'caller_review'];

test('command sequences reach the deep states often, and every state and lifecycle event at times', () => {
  const { rarerThan } = tally(commandSequences());
  expect(rarerThan(0.1, [...DEEP, 'stale revival', 'generation 3', 'key_in_use', 'tools_widened', 'sunk'])).toEqual([]);
  const states = ['LOCAL', 'ACTIVE', 'HIBERNATING', 'STALE', 'ARCHIVED'];
  const types = ['halo.withdrawn', 'adoption.reported', 'attestation.given', 'peer_review', 'ground_truth'];
  expect(rarerThan(0.01, [...states, ...types])).toEqual([]);
});

test('lineages are deep, and accepted in full', () => {
  const { histories, rarerThan } = tally(lineages());
  expect(rarerThan(0.2, [...DEEP, 'generation 4'])).toEqual([]);
  expect(histories.flatMap(({ steps }) => steps).filter(({ refusal }) => refusal)).toEqual([]);
});

test('episodes follow the parameters', () => {
  const params = { timing_min_beats: 30, heartbeat_seconds: 1, revival_heartbeats: 9, stale_after_days: 400 };
  expect(tally(commandSequences({ params }), params).rarerThan(0.1, ['vacant.graduated', 'stale revival'])).toEqual([]);
});
