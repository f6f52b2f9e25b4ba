import { createRecorder } from '../../../src/engine/format/recorder.ts';
import { toHex, utf8 } from '../../../src/log/bytes.ts';
import { fastestCrypto } from '../../../src/store/native-crypto.ts';

export const crypto = fastestCrypto();
export const signerNamed = (name) => crypto.signer(crypto.sha256(utf8(name)));
export const sealer = signerNamed('sealer');

export function header(sign) {
  const run = { scenario: 'sample', seed: 1, params: { floor: 0.1 }, anchors: [], rules_version: 1 };
  return { type: 'log.opened', format: 1, origin: 'sample-1', key: sealer.id, sign, keys: 'derived_from_seed', ...run };
}

/** Well-shaped traffic, which need not keep the rules: calls, answers, reviews, heartbeats and some styles. */
export function* traffic(signers, count) {
  const seqs = signers.map(() => 0);
  let at = 1_700_000_000_000;
  let made = 0;
  const event = (who, type, fields) => {
    at += 17;
    made++;
    return { type, by: signers[who].id, seq: seqs[who]++, at, ...fields };
  };
  const citing = ({ by, seq }) => ({ by, seq });
  const share = (salt) => ((made * salt) % 1000) / 1000;
  function* round(turn) {
    const caller = (turn * 7) % signers.length;
    const callee = (turn * 13 + 1) % signers.length;
    const terms = { to: signers[callee].id, capability: 'capability/echo', nonce: `n${turn}`, expires_at: at + 60_000 };
    const call = event(caller, 'call.requested', terms);
    yield call;
    const answer = event(callee, 'call.answered', { call: citing(call), substrate: 'mock:a', outcome: 'ok' });
    yield answer;
    const scores = { factual: share(37), logical: share(91), relevance: share(53) };
    yield event(caller, 'review.given', { answer: citing(answer), source: 'caller_review', scores });
    yield event(callee, 'heartbeat', { liveness: true, key_in_custody: true });
    if (turn % 8 !== 0) return;
    const features = Array.from({ length: 16 }, (_, index) => (index === 3 ? null : share(index + 11)));
    yield event(caller, 'style.observed', { answer: citing(answer), features });
  }
  const profile = { prompt_sha256: toHex(crypto.sha256(utf8('p'))), tools: [], substrates: ['m'], capabilities: [] };
  yield event(0, 'vacant.born', { label: 'Zoë 翻譯', profile });
  for (let turn = 0; ; turn++) {
    for (const entry of round(turn)) {
      if (made > count) return;
      yield entry;
    }
  }
}

export const cast = (size) => Array.from({ length: size }, (_, index) => signerNamed(`vacant ${index}`));

export function recordRun(sign, count, signers = cast(3), entries = traffic(signers, count)) {
  const byId = new Map(signers.map((signer) => [signer.id, signer]));
  const chunks = [];
  const write = (bytes) => chunks.push(bytes.slice());
  const recorder = createRecorder({ opened: header(sign), crypto, sealer, signerOf: (id) => byId.get(id), write });
  const recorded = [...entries];
  for (const entry of recorded) recorder.record(entry);
  return { ...recorder.finish(), bytes: Buffer.concat(chunks), entries: recorded };
}
