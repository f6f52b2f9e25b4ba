/** Signs and verifies receipts, in Node and in a browser alike. */
import { checkShape } from '../../engine/format/check-shape.ts';
import { EVENT } from '../../engine/format/shapes.ts';
import { judge, sameJudgement } from '../../engine/rules/gate-verdict.ts';
import { utf8 } from '../../log/bytes.ts';
import { canonicalJson } from '../../log/canonical-json.ts';
import { verifyCheckpoint } from '../../log/checkpoint.ts';
import type { Crypto, Signer } from '../../log/crypto.ts';
import { fromDidKey } from '../../log/did-key.ts';
import { decodeField, isEnvelope, preAuthenticationEncoding, sealEnvelope } from './dsse.ts';
import { PAYLOAD_TYPE, PREDICATE_TYPE, STATEMENT_TYPE, type Statement } from './statement.ts';

export interface ReceiptProblem {
  code: string;
  message: string;
}

export type ReceiptCheck = { ok: true; signer: string; statement: Statement } | { ok: false; problem: ReceiptProblem };

export const MAX_RECEIPT_BYTES = 16 * 1024 * 1024;
const MAX_SIGNATURES = 16;

/** The text of a receipt file. */
export function signReceipt(statement: Statement, operator: Signer): string {
  return `${JSON.stringify(sealEnvelope(PAYLOAD_TYPE, utf8(canonicalJson(statement)), operator))}\n`;
}

function failed(code: string, message: string): ReceiptCheck {
  return { ok: false, problem: { code, message } };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

/** `trusted` holds did:keys. The key that a receipt names is used only to word the failure. */
export function verifyReceipt(text: string, trusted: readonly string[], crypto: Crypto): ReceiptCheck {
  const envelope = parseJson(text);
  if (!isEnvelope(envelope) || envelope.signatures.length > MAX_SIGNATURES) {
    return failed('not_a_receipt', 'it is not a DSSE envelope in JSON');
  }
  const payload = decodeField(envelope.payload);
  if (payload === undefined) return failed('bad_signature', 'its payload is not base64, so it was edited or damaged');
  const message = preAuthenticationEncoding(envelope.payloadType, payload);
  const signedBy = (id: unknown): boolean => {
    const key = typeof id === 'string' ? fromDidKey(id) : undefined;
    return (
      key !== undefined &&
      envelope.signatures.some(({ sig }) => crypto.verify(decodeField(sig) ?? utf8(''), message, key))
    );
  };
  const signer = trusted.find(signedBy);
  if (signer === undefined) {
    const stranger = envelope.signatures.map(({ keyid }) => keyid).find(signedBy);
    return stranger === undefined
      ? failed('bad_signature', 'its signature does not match its content, so it was edited or damaged')
      : failed('unknown_key', `it is signed by ${stranger}, which is not a trusted key`);
  }
  const statement = Object(parseJson(new TextDecoder().decode(payload))) as Statement;
  if (
    envelope.payloadType !== PAYLOAD_TYPE ||
    statement._type !== STATEMENT_TYPE ||
    statement.predicateType !== PREDICATE_TYPE
  ) {
    return failed('unknown_format', `it is not a statement of type ${PREDICATE_TYPE}; a later release may read it`);
  }
  if (!followsFromEvents(statement, crypto))
    return failed('false_verdict', 'its verdict does not follow from its events');
  return { ok: true, signer, statement };
}

function followsFromEvents({ predicate }: Statement, crypto: Crypto): boolean {
  try {
    const { events, log } = predicate;
    for (const event of events) checkShape(EVENT, event);
    return (
      events[0]?.type === 'gate.opened' &&
      sameJudgement(predicate, judge(events)) &&
      verifyCheckpoint(crypto, log.key, log)
    );
  } catch {
    return false;
  }
}
