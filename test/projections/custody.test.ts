import { expect, test } from 'vitest';
import { MINUTE_MS } from '../../src/engine/time.ts';
import { lineageOf } from '../../src/index.ts';
import { smallWorld } from './small-world.ts';

test("three missed custody heartbeats show in the descendants' lineage, until the key is shown again", () => {
  const { world, clock, act } = smallWorld(['root']);
  const { profile } = world.byLabel('root');
  act('root', { type: 'spawn', child: 'child', label: 'child', path: 'D2', profile });
  act('child', { type: 'spawn', child: 'grandchild', label: 'grandchild', path: 'D2', profile });
  act('root', { type: 'sink' });
  const after = (minutes, by) => {
    clock.now = minutes * MINUTE_MS;
    act(by, { type: 'heartbeat' });
    const [stranger, root, , grandchild] = lineageOf(world);
    expect(stranger).toMatchObject({ custody: null, ancestor_custody_uncertain: false });
    return [root.custody.status, root.custody.lapses, grandchild.ancestor_custody_uncertain];
  };
  expect(after(10, 'root')).toEqual(['key_in_custody', 0, false]);
  expect(after(40, 'anchor')).toEqual(['key_in_custody', 0, false]);
  expect(after(41, 'anchor')).toEqual(['custody_uncertain', 0, true]);
  expect(after(42, 'root')).toEqual(['key_in_custody', 1, false]);
});
