import { accepted } from '../../src/engine/refusal.ts';
import { makeProfile, World } from '../../src/index.ts';

/** A world in which labels are ids, `anchor` is the anchor, and each vacant has a model family of its own. */
export function smallWorld(labels, options = {}) {
  const world = new World({ anchors: ['anchor'], ...options });
  const clock = { now: 0 };
  let nonce = 0;
  const act = (by, intent) => accepted(world.execute({ ...intent, by, at: clock.now }));
  const create = (label, more = {}) => {
    const family = label.replace(/\d/g, (digit) => 'abcdefghij'[digit]);
    const profile = makeProfile({ capabilities: ['work'], substrates: [`mock:${family}`, 'other'] });
    act(label, { type: 'create', label, profile, ...more });
    act(label, { type: 'publish', capability_text: label });
  };
  const call = (from, to, more = {}) => {
    const [request] = act(from, { type: 'call', to, capability: 'work', nonce: `${nonce++}`, expires_at: clock.now });
    const [substrate] = world.byLabel(to).profile.substrates;
    const [answer] = act(to, {
      type: 'answer',
      call: { by: from, seq: request.seq },
      substrate,
      outcome: 'ok',
      ...more,
    });
    return { by: to, seq: answer.seq };
  };
  const review = (from, to, factual, { source = 'caller_review', ...more } = {}) => {
    const answer = call(from, to, more);
    act(from, { type: 'review', answer, source, scores: { factual } });
    return answer;
  };
  for (const label of ['anchor', ...labels]) create(label);
  return { world, clock, act, create, call, review };
}
