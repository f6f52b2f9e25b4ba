// A suite for a policy of your own on top of the rules. It needs vacant-network, fast-check and a test runner.
import fc from 'fast-check';
import {
  assertInvariants,
  builtInMachine,
  given,
  INVARIANTS,
  lineages,
  player,
  runHistory,
} from 'vacant-network/testing';
import { expect, test } from 'vitest';

/** The policy under test: no lineage grows past three generations. */
function shallowMachine(params) {
  const rules = builtInMachine(params);
  const isDeepest = (id) => rules.state.vacants.get(id)?.generation >= 3;
  return {
    ...rules,
    decide: (command) =>
      command.type === 'spawn' && [command.by, command.coparent].some(isDeepest)
        ? { refused: 'too_deep', message: 'a lineage has at most three generations' }
        : rules.decide(command),
  };
}

function staysShallow({ machine }) {
  const deep = [...machine.state.vacants.values()].find(({ generation }) => generation > 3);
  return deep && `${deep.label} is of generation ${deep.generation}`;
}

test('a third generation cannot spawn', () => {
  const [root, child, grandchild, next] = ['root', 'child', 'grandchild', 'next'].map(player);
  given([root.create(), root.spawn(child, 'D1'), child.spawn(grandchild, 'D3')], { machine: shallowMachine })
    .when(grandchild.spawn(next, 'D1'))
    .thenRefused('too_deep');
});

test('the policy holds, and breaks none of the built-in invariants', () => {
  assertInvariants({ machine: shallowMachine, invariants: { ...INVARIANTS, staysShallow }, numRuns: 30, seed: 1 });
});

test('without the policy, a deeper lineage is found', () => {
  expect(() => assertInvariants({ invariants: { staysShallow }, commands: lineages(), seed: 1 })).toThrow(
    /staysShallow is broken: v\d+ is of generation 4/,
  );
});

test('a closed child is never listed', () => {
  const unlisted = (commands) =>
    [...runHistory(commands).machine.state.vacants.values()].every(({ closed, halo }) => !closed || halo === null);
  fc.assert(fc.property(lineages(), unlisted), { numRuns: 30, seed: 1 });
});
