import { given, player } from 'vacant-network/testing';
import { expect, test } from 'vitest';

const ada = player('ada');
const born = given(ada.create());

test('each check passes on what happened, and a given serves many times', () => {
  born.when(ada.publish()).thenEvents({ type: 'halo.published', seq: 1 });
  born.when([ada.publish(), ada.sink()]).thenEvents({ seq: 1 }, 'vacant.sunk');
  born.when(ada.unpublish()).thenRefused('no_halo');
});

test.each([
  [() => born.when(ada.publish()).thenEvents({ seq: 2 }), /seq: 2/],
  [() => born.when(ada.publish()).thenEvents(), /halo.published/],
  [() => born.when(ada.publish()).thenEvents('halo.published', 'heartbeat'), /heartbeat/],
  [() => born.when(ada.unpublish()).thenEvents(), /no halo/],
  [() => born.when(ada.unpublish()).thenAccepted(), /no halo/],
  [() => born.when(ada.sink()).thenRefused('sunk'), /ada sink -> vacant.sunk/],
  [() => born.when(ada.unpublish()).thenRefused('sunk'), /refused: no_halo/],
  [() => born.when([ada.revive(), ada.unpublish()]).thenRefused('no_halo'), /not_dormant/],
  [() => given(ada.sink()).when(ada.create()), /A given command was refused/],
])('wrong expectation %# throws', (check, message) => {
  expect(check).toThrow(message);
});
