import { AgentCard, canonicalizeAgentCard } from '@a2a-js/sdk';
import type { Vacant } from '../../engine/state.ts';
import type { Signer } from '../../log/crypto.ts';
import { EXTENSION } from './wire.ts';

export const A2A_VERSIONS = ['1.0', '0.3'];

/** A vacant's halo, or an unlisted one's profile, as A2A 1.0 JSON with a JWS by the vacant's own key. */
export function agentCard({ id, label, halo, profile, haloVersion }: Vacant, url: string, signer: Signer): object {
  const { capabilities, substrates } = halo ?? profile;
  const description = halo?.capability_text || `The vacant ${label}`;
  const card = {
    name: label,
    description,
    version: String(haloVersion),
    supportedInterfaces: A2A_VERSIONS.map((protocolVersion) => ({ url, protocolBinding: 'JSONRPC', protocolVersion })),
    capabilities: {
      streaming: false,
      extensions: [{ uri: EXTENSION, description: 'Signed calls and answers', params: { vacant_id: id, substrates } }],
    },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: capabilities.map((name) => ({ id: name, name, description, tags: ['vacant'] })),
  };
  const header = base64url(JSON.stringify({ alg: 'EdDSA', kid: `${id}#${id.split(':')[2]}`, typ: 'JOSE' }));
  const payload = base64url(canonicalizeAgentCard(AgentCard.fromJSON(card)));
  const signature = base64url(signer.sign(Buffer.from(`${header}.${payload}`)));
  return { ...card, signatures: [{ protected: header, signature }] };
}

/** With the fields in which 0.3 looks for the address. A 1.0 verifier passes over them. */
export function withLegacyFields(card: object, url: string): object {
  return { ...card, url, protocolVersion: '0.3.0', preferredTransport: 'JSONRPC' };
}

function base64url(data: string | Uint8Array): string {
  return Buffer.from(data).toString('base64url');
}
