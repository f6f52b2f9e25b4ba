import { assertInvariants, builtInMachine, INVARIANTS, lineages, player, runHistory } from 'vacant-network/testing';
import { expect, test } from 'vitest';

/** The built-in machine, with the parts that `change` gives in place of its own. */
const broken = (change) => (params) => {
  const sound = builtInMachine(params);
  return { ...sound, ...change(sound, sound.state.vacants) };
};

/** Decides as if the vacant had these fields. */
function pretending(vacant, fields, decide) {
  const real = { ...vacant };
  Object.assign(vacant, fields);
  const decision = decide();
  Object.assign(vacant, real);
  return decision;
}

const rewriting = (rewrite) =>
  broken((sound) => ({
    decide(command) {
      const decision = sound.decide(command);
      return Array.isArray(decision) ? decision.flatMap(rewrite) : decision;
    },
  }));

const reusesKeys = broken((sound, vacants) => ({
  decide(command) {
    if (command.type !== 'spawn' || !vacants.has(command.child)) return sound.decide(command);
    const fresh = player('unused').id;
    return JSON.parse(JSON.stringify(sound.decide({ ...command, child: fresh })).replaceAll(fresh, command.child));
  },
}));

const BROKEN = {
  lineageIsAcyclic: reusesKeys,
  keysAreUnique: reusesKeys,
  childrenHaveParentsSignatures: rewriting((event) =>
    event.birth?.path === 'D4' ? { ...event, birth: { path: 'D4', consents: event.birth.consents.slice(1) } } : event,
  ),
  closedToolsOnlyNarrow: broken((sound, vacants) => ({
    decide: (command) =>
      command.path === 'D2'
        ? pretending(vacants.get(command.by), { profile: command.profile }, () => sound.decide(command))
        : sound.decide(command),
  })),
  graduationKeepsKeyAndLogbook: broken((sound, vacants) => ({
    apply(event) {
      sound.apply(event);
      if (event.type === 'halo.published' && vacants.get(event.by).path === 'D2') vacants.get(event.by).nextSeq = 0;
    },
  })),
  childrenStartAtPrior: broken((sound, vacants) => ({
    posteriors: (id) => sound.posteriors(vacants.get(id).parents[0] ?? id),
  })),
  sunkWritesOnlyCustodyHeartbeats: broken((sound, vacants) => ({
    decide: (command) =>
      command.type === 'attest'
        ? pretending(vacants.get(command.by), { sunkAt: null }, () => sound.decide(command))
        : sound.decide(command),
  })),
  seqHasNoGaps: rewriting((event) => (event.type === 'vacant.revived' ? { ...event, seq: event.seq + 1 } : event)),
  refusalsChangeNothing: broken((sound, vacants) => ({
    decide(command) {
      const decision = sound.decide(command);
      if (decision.refused === 'tools_widened') vacants.get(command.by).lastAt++;
      return decision;
    },
  })),
  replayGivesSameState: broken((sound, vacants) => ({
    decide(command) {
      if (command.type === 'hibernate') vacants.get(command.by).controller = 'set outside the log';
      return sound.decide(command);
    },
  })),
};

function failureOf(options) {
  try {
    assertInvariants(options);
  } catch (error) {
    return error;
  }
  throw new Error('No invariant failed');
}

test('the built-in rules keep every invariant', () => {
  assertInvariants({ seed: 1, numRuns: 150 });
  assertInvariants({ seed: 2, numRuns: 40, commands: lineages({ maxMoves: 60 }), params: { honesty_prior_alpha: 7 } });
});

test.each(Object.keys(INVARIANTS))('%s fails when its rule is broken', (name) => {
  const options = { invariants: { [name]: INVARIANTS[name] }, seed: 3, numRuns: 500 };
  const failure = failureOf({ ...options, machine: BROKEN[name] });
  expect(failure).toMatchObject({ name: 'InvariantError', invariant: name });
  expect(INVARIANTS[name](runHistory(failure.commands))).toBeUndefined();
});

test('a failure shrinks, and its message gives the options that replay it', () => {
  const machine = BROKEN.closedToolsOnlyNarrow;
  const failure = failureOf({ machine, seed: 4 });
  expect(failure.commands.map(({ type }) => type)).toEqual(['create', 'spawn']);
  expect(failure.message).toContain('v1 has the tool tool-v1, which v0 lacks');
  const [, seed, path] = failure.message.match(/seed: (\d+), path: '(.*)'/);
  expect(failureOf({ machine, seed: Number(seed), path, numRuns: 1 }).message).toBe(failure.message);
});

test('a machine that throws is reported with its error and a seed', () => {
  const failure = failureOf({ machine: broken(() => ({ apply: () => JSON.parse('{') })), seed: 5 });
  expect(failure.message).toContain('seed: 5');
  expect(failure.cause).toBeInstanceOf(SyntaxError);
});

test('a misspelt parameter is named', () => {
  expect(() => assertInvariants({ params: { spawns_per_huor: 1 } })).toThrow(/spawns_per_hour/);
});
