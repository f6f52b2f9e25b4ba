/** Dead Simple Signing Envelopes. Like the rest of a receipt's verification, this needs nothing from Node. */
import { base64pad, base64urlpad } from 'multiformats/bases/base64';
import { concatBytes, utf8 } from '../../log/bytes.ts';
import type { Signer } from '../../log/crypto.ts';

export interface Envelope {
  payloadType: string;
  payload: string;
  signatures: { keyid?: string; sig: string }[];
}

/** The bytes that are signed. */
export function preAuthenticationEncoding(payloadType: string, payload: Uint8Array): Uint8Array {
  return concatBytes([utf8(`DSSEv1 ${utf8(payloadType).length} ${payloadType} ${payload.length} `), payload]);
}

export function sealEnvelope(payloadType: string, payload: Uint8Array, signer: Signer): Envelope {
  const sig = base64pad.baseEncode(signer.sign(preAuthenticationEncoding(payloadType, payload)));
  return { payloadType, payload: base64pad.baseEncode(payload), signatures: [{ keyid: signer.id, sig }] };
}

/** The specification allows either alphabet. */
export function decodeField(text: string): Uint8Array | undefined {
  try {
    return (/[-_]/.test(text) ? base64urlpad : base64pad).baseDecode(text);
  } catch {
    return undefined;
  }
}

export function isEnvelope(value: unknown): value is Envelope {
  const { payloadType, payload, signatures } = Object(value) as Partial<Envelope>;
  if (typeof payloadType !== 'string' || typeof payload !== 'string' || !Array.isArray(signatures)) return false;
  return signatures.every((signature) => typeof signature?.sig === 'string');
}
