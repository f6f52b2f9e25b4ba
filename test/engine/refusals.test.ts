import {
  builtInMachine,
  given,
  goStale,
  liveApart,
  makeProfile,
  player,
  repeat,
  runHistory,
  wait,
} from 'vacant-network/testing';
import { expect, test } from 'vitest';
import { signEvent } from '../../src/engine/format/event-signature.ts';
import { REFUSALS } from '../../src/engine/refusal.ts';
import { checkReceived } from '../../src/engine/rules/received.ts';
import { DAY_MS, HOUR_MS } from '../../src/engine/time.ts';
import { CallHandler } from '../../src/net/calls/call-handler.ts';
import { Referee } from '../../src/projections/referee.ts';

const [ada, bob, cy, kid, nobody] = ['ada', 'bob', 'cy', 'kid', 'nobody'].map(player);
const founded = [ada.create(), bob.create(), cy.create()];
const closed = ada.spawn(kid, 'D2');
const answered = ada.consult(bob);
const profileOf = (changes) => ({ profile: { ...runHistory(founded).events[0].profile, ...changes } });
const peerReview = [answered, cy.review(bob, { source: 'peer_review' })];
const children = (count) => Array.from({ length: count }, (_, index) => player(`child ${index}`));
const raise = (child) => [ada.spawn(child, 'D2'), liveApart(ada, child), ada.graduate(child)];
const styled = (level) => repeat(30, [answered, ada.observeStyle(bob, { features: Array(16).fill(level) })]);
const anchored = { machine: (params) => builtInMachine(params, { anchors: [ada.id] }) };
const lockstep = Array.from({ length: 25 }, (_, beat) => [
  wait(60_000 + (beat % 4) * 99),
  ada.heartbeat(),
  kid.heartbeat(),
]);
const bothStyles = repeat(3, [ada.consult(kid), ada.observeStyle(kid), kid.consult(ada), kid.observeStyle(ada)]);

/** The last command is refused, and all before it are accepted. */
const COMMANDS = [
  ['unknown_vacant', nobody.heartbeat()],
  ['unknown_vacant', ada.call(nobody)],
  ['unknown_vacant', ada.spawn(kid, 'D4', { coparent: nobody.id })],
  ['key_in_use', ada.create({ label: 'again' })],
  ['key_in_use', ada.spawn(kid, 'D1', { child: bob.id })],
  ['label_in_use', ada.spawn(kid, 'D1', { label: 'bob' })],
  ['bad_time', [wait(5), ada.heartbeat(), ada.heartbeat({ at: 4 })]],
  ['bad_time', ada.heartbeat({ at: 0.5 })],
  ['bad_name', kid.create({ label: '' })],
  ['bad_name', kid.create(profileOf({ tools: ['a', 'a'] }))],
  ['bad_profile', kid.create({ profile: makeProfile({ substrates: [] }) })],
  ['archived', [ada.sink(), wait(180 * DAY_MS - 1), ada.heartbeat(), wait(1), ada.heartbeat()]],
  ['sunk', [answered, ada.sink(), ada.review(bob)]],
  ['not_awake', [ada.hibernate(), ada.spawn(kid, 'D1')]],
  ['not_awake', [bob.hibernate(), ada.spawn(kid, 'D4', { coparent: bob.id })]],
  ['cannot_review', [answered, ada.hibernate(), wait(30 * DAY_MS - 1), ada.adopt(bob), wait(1), ada.review(bob)]],
  ['not_dormant', ada.revive()],
  ['too_few_heartbeats', [goStale(ada), repeat(4, ada.heartbeat()), ada.revive()]],
  ['too_few_heartbeats', [goStale(ada), repeat(5, [wait(6 * HOUR_MS + 1), ada.heartbeat()]), ada.revive()]],
  ['drifted', [styled(1), styled(500), goStale(bob), repeat(5, bob.heartbeat()), bob.revive()], anchored],
  ['closed_child', [closed, kid.publish()]],
  ['closed_child', [closed, kid.spawn(nobody, 'D1')]],
  ['no_halo', [ada.publish(), ada.unpublish(), ada.unpublish()]],
  ['bad_halo', ada.publish({ capability_text: 'x'.repeat(10_001) })],
  ['spawn_limit', [children(10).map((child) => ada.spawn(child, 'D1')), wait(HOUR_MS - 1), closed]],
  ['missing_consent', ada.spawn(kid, 'D4')],
  ['missing_consent', ada.spawn(kid, 'D4', { coparent: ada.id })],
  ['missing_consent', ada.spawn(kid, 'D1', { coparent: bob.id })],
  ['policy_unchanged', ada.spawn(kid, 'D1', profileOf({}))],
  ['tools_widened', ada.spawn(kid, 'D2', profileOf({ tools: ['shell'] }))],
  ['capability_unchanged', ada.spawn(kid, 'D3', profileOf({}))],
  ['not_same_bundle', ada.spawn(kid, 'D5', profileOf({ tools: [], substrates: ['other'] }))],
  ['not_closed_child', [closed, bob.graduate(kid)]],
  ['not_closed_child', [raise(kid), ada.graduate(kid)]],
  ['graduation_limit', children(4).map(raise)],
  ['signals_not_measured', [closed, ada.graduate(kid)]],
  ['too_like_parent', [closed, lockstep, bothStyles, ada.graduate(kid)]],
  ['self_call', ada.call(ada)],
  ['not_taking_calls', [bob.hibernate(), ada.call(bob)]],
  ['outside_tree', [closed, bob.call(kid)]],
  ['outside_tree', [closed, kid.call(bob)]],
  ['outside_tree', [closed, bob.attest(kid)]],
  ['capability_not_offered', ada.call(bob, { capability: 'flight' })],
  ['substrate_not_accepted', [ada.call(bob), bob.answer(ada, { substrate: 'mockery' })]],
  ['expired', [wait(9), ada.call(bob, { expires_at: 8 })]],
  ['no_open_call', [answered, bob.answer(ada, { call: { by: ada.id, seq: 1 } })]],
  ['no_open_call', [ada.call(bob), cy.answer(ada, { call: { by: ada.id, seq: 1 } })]],
  ['no_such_answer', [ada.call(bob), ada.review(bob)]],
  ['self_review', [answered, bob.review(bob, { source: 'peer_review' })]],
  ['not_the_caller', [answered, cy.review(bob)]],
  ['already_reported', [answered, ada.review(bob), ada.review(bob, { source: 'ground_truth' })]],
  ['already_reported', [peerReview, cy.review(bob, { source: 'peer_review' })]],
  ['peer_review_limit', [repeat(3, peerReview), wait(DAY_MS), repeat(4, peerReview)]],
  ['already_attested', [ada.attest(bob), wait(DAY_MS), ada.attest(bob), ada.attest(bob)]],
  ['bad_score', [answered, ada.review(bob, { scores: {} })]],
  ['bad_score', [answered, ada.review(bob, { scores: { factual: Number.NaN } })]],
  ['bad_style', [answered, ada.observeStyle(bob, { features: [1] })]],
];

const graduation = [closed, liveApart(ada, kid), ada.graduate(kid)];

/** No command writes these: the first event of the type is altered, as in a dishonest log. */
const ENTRIES = [
  ['seq_gap', ada.heartbeat(), 'heartbeat', (event) => ({ ...event, seq: 2 })],
  ['bad_heartbeat', [ada.sink(), ada.heartbeat()], 'heartbeat', (event) => ({ ...event, liveness: true })],
  ['not_a_live_log', ada.heartbeat(), 'heartbeat', (event) => ({ type: 'received', at: 0, event })],
  ['missing_approval', graduation, 'vacant.graduated', (event) => ({ ...event, approval: { by: ada.id, seq: 0 } })],
  ['false_reading', graduation, 'graduation.approved', (event) => ({ ...event, style_signal: 0.123 })],
  ['missing_consent', closed, 'spawn.consented', (event) => ({ ...event, child: nobody.id })],
  ['not_imported', [], 'vacant.born', ({ by }) => ({ type: 'user.imported', by, seq: 0, at: 0, label: 'ada' })],
  ['born_in_import', [], 'vacant.born', (event) => event, { imported: true }],
  ['gate_out_of_order', ada.heartbeat(), 'heartbeat', ({ by, seq, at }) => ({ type: 'gate.undone', by, seq, at })],
  ['not_log_owner', [], 'vacant.born', (event) => event, { owner: ada.id }],
];

const eventOf = (author, seq, type, fields?) => ({ type, by: author.id, seq, at: seq, ...fields });
const { profile } = profileOf({});
const request = (seq, changes?) =>
  eventOf(bob, seq, 'call.requested', { to: ada.id, capability: 'work', nonce: 'n', expires_at: 99, ...changes });
const consent = (parent, child) => eventOf(parent, 1, 'spawn.consented', { child: child.id, path: 'D1', profile });
const birth = (child, ...parents) =>
  eventOf(child, 0, 'vacant.born', {
    label: child.label,
    profile,
    birth: { path: 'D1', consents: parents.map(({ id }) => ({ by: id, seq: 1 })) },
  });
const vouch = (seq) => eventOf(bob, seq, 'attestation.given', { subject: ada.id });
const sinking = eventOf(bob, 5, 'vacant.sunk');

/** Strangers' events, as ada's live log receives them. All but the last take effect. */
const RECEIVED = [
  ['nonce_used', [request(1), request(2)]],
  ['expiry_too_far', [request(1, { expires_at: DAY_MS })]],
  ['key_in_use', [consent(bob, bob), birth(bob, bob)]],
  ['key_in_use', [consent(bob, cy), birth(cy, bob), consent(cy, bob), birth(bob, cy)]],
  ['missing_consent', [birth(bob)]],
  ['bad_profile', [eventOf(bob, 0, 'vacant.born', { label: 'bob', profile: { ...profile, substrates: [] } })]],
  ['sunk', [sinking, vouch(4), request(6)]],
  ['sunk', [sinking, { ...vouch(6), at: 0 }]],
];

test.each(RECEIVED)('%s refuses received case %#', (name, events) => {
  const referee = new Referee({ owner: ada.id });
  referee.admit(runHistory(ada.create()).events[0]);
  const refusals = events.map((event) => {
    const entry = { type: 'received', at: 10, event };
    const refusal = checkReceived(referee.state, entry);
    referee.admit(entry);
    return refusal?.refused;
  });
  expect(refusals).toEqual(events.map(() => undefined).with(-1, name));
});

test("wrong_recipient refuses another's request before it reaches the log", async () => {
  const handler = new CallHandler({ book: { id: cy.id } });
  const signed = signEvent(request(1), bob.signer);
  await expect(handler.call(signed, '')).rejects.toMatchObject({ code: 'wrong_recipient' });
});

test.each(COMMANDS)('%s refuses command case %#', (name, action, options) => {
  given(founded, options).when(action).thenRefused(name);
});

test.each(ENTRIES)('%s refuses an altered log', (name, action, type, alter, options) => {
  const { events } = given(founded).when(action).thenAccepted();
  const place = events.findIndex((event) => event.type === type);
  const referee = new Referee(options);
  const refusals = events.with(place, alter(events[place])).map((event) => referee.admit(event));
  expect(refusals.find(Boolean)?.refused).toBe(name);
});

test('false_verdict refuses a delivery that no attempt supports', () => {
  const referee = new Referee();
  const run = [
    runHistory(ada.create()).events[0],
    eventOf(ada, 1, 'gate.opened', { check: 'true' }),
    eventOf(ada, 2, 'gate.failed', { fault: 'interrupted' }),
    eventOf(ada, 3, 'gate.decided', { verdict: 'delivered', reason: 'check_passed', level: null }),
  ];
  expect(run.map((event) => referee.admit(event)?.refused)).toEqual([undefined, undefined, undefined, 'false_verdict']);
});

test('every refusal is provoked', () => {
  const provoked = new Set([...COMMANDS, ...ENTRIES, ...RECEIVED].map(([name]) => name))
    .add('wrong_recipient')
    .add('false_verdict');
  expect(Object.keys(REFUSALS).filter((name) => !provoked.has(name))).toEqual([]);
});

test('the fifth heartbeat within a day revives a STALE vacant', () => {
  given([founded, goStale(ada), repeat(4, [ada.heartbeat(), wait(6 * HOUR_MS)])])
    .when(ada.heartbeat())
    .thenEvents('heartbeat', 'vacant.revived');
});

test('a graduate is listed, and outsiders may call it', () => {
  given([founded, closed, liveApart(ada, kid)])
    .when([ada.graduate(kid), bob.call(kid)])
    .thenEvents({ by: ada.id }, { type: 'vacant.graduated', by: kid.id }, 'halo.published', 'call.requested');
});
