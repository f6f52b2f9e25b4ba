import fc from 'fast-check';
import { commandSequences, player, runHistory } from 'vacant-network/testing';
import { expect, test } from 'vitest';
import { evolve } from '../../src/engine/evolve.ts';
import { auditLog } from '../../src/engine/format/audit-log.ts';
import { reduce } from '../../src/engine/reduce.ts';
import { initialState } from '../../src/engine/state.ts';
import { Referee } from '../../src/projections/referee.ts';
import { crypto, recordRun } from './format/sample-run.ts';

const histories = commandSequences().map((commands) => runHistory(commands));

test.each([null, player('v0').id])('immer and direct reduction agree, and forks stay apart (owner %s)', (owner) => {
  const wrap = (event) => (owner === null || event.by === owner ? event : { type: 'received', at: event.at, event });
  const agrees = ({ events }, cut) => {
    const entries = structuredClone(events).map(wrap);
    const direct = initialState({}, owner);
    for (const entry of structuredClone(entries)) evolve(direct, entry);
    const middle = cut % (entries.length + 1);
    const fork = entries.slice(0, middle).reduce((state, entry) => reduce(state, entry), initialState({}, owner));
    const before = structuredClone(fork);
    expect(reduce(fork, entries.slice(middle))).toEqual(direct);
    expect(fork).toEqual(before);
  };
  fc.assert(fc.property(histories, fc.nat(), agrees), { seed: 1, numRuns: 60 });
});

test('whatever the rules decide can be signed and logged, and then verifies under the rules', async () => {
  const verifies = async ({ events, machine }) => {
    const signers = [...machine.state.labels.keys()].map((label) => player(label).signer);
    const referee = new Referee();
    const { bytes } = recordRun('each', 0, signers, structuredClone(events));
    const report = await auditLog([bytes], crypto, { rules: () => (entry) => referee.admit(entry) });
    expect(report).toMatchObject({ ok: true, events: events.length });
    expect(referee.state).toEqual(machine.state);
  };
  await fc.assert(fc.asyncProperty(histories, verifies), { seed: 2, numRuns: 15 });
});
