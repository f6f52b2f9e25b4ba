import { expect, test } from 'vitest';
import { Random } from '../../src/engine/simulator/random.ts';
import { route } from '../../src/index.ts';
import { smallWorld } from './small-world.ts';

function market(newcomers) {
  const parts = smallWorld(['good', 'poor', ...Array.from({ length: newcomers }, (_, index) => `new${index}`)]);
  for (let count = 0; count < 20; count++) {
    parts.review('anchor', 'good', 0.9);
    parts.review('anchor', 'poor', 0.3);
  }
  const random = new Random('routing');
  return {
    ...parts,
    pick: (more = {}) => route(parts.world, { capability: 'work', caller: 'anchor', ...more }, random)?.label,
  };
}

test.each([1, 500])('%d newcomers share 5% of calls, and the best gets the rest', (newcomers) => {
  const { pick } = market(newcomers);
  const picks = Array.from({ length: 4000 }, () => pick());
  expect(picks.filter((label) => label === 'good').length / picks.length).toBeCloseTo(0.95, 1);
  expect(picks.filter((label) => label.startsWith('new')).length).toBeGreaterThan(140);
  expect(picks).not.toContain('poor');
  expect(picks).not.toContain('anchor');
});

test('newcomers get every call that nobody else can take', () => {
  const { act, pick } = market(1);
  act('good', { type: 'hibernate' });
  act('poor', { type: 'sink' });
  expect(new Set(Array.from({ length: 50 }, () => pick()))).toEqual(new Set(['new0']));
  expect(pick({ capability: 'unheard of' })).toBeUndefined();
});

test('calls from identities that nobody trusts do not establish a newcomer', () => {
  const { world, call } = market(50);
  for (let count = 1; count < 50; count++) call(`new${count}`, 'new0');
  expect(world.traffic.isNewcomer(world.byLabel('new0'))).toBe(true);
  for (let count = 0; count < 5; count++) call('anchor', 'new0');
  expect(world.traffic.isNewcomer(world.byLabel('new0'))).toBe(false);
});
