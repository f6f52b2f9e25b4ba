import type { CallRequested, Received } from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import type { Nonces, State, Vacant } from '../state.ts';
import { HOUR_MS, MINUTE_MS } from '../time.ts';

/** A nonce is remembered while its request is valid, so this bounds the memory of a callee. */
export const MAX_REQUEST_LIFETIME_MS = HOUR_MS;

export function checkNonce(nonces: Nonces, caller: Vacant, request: CallRequested, at: number): Refusal | undefined {
  if (nonces.expiryByCaller.get(request.by)?.has(request.nonce)) return refuse('nonce_used', caller.label);
  if (request.expires_at <= nonces.forgottenUntil) return refuse('expired', caller.label);
  return request.expires_at - at > MAX_REQUEST_LIFETIME_MS ? refuse('expiry_too_far', caller.label) : undefined;
}

export function noteNonce({ owner, nonces }: State, { at, event }: Received): void {
  if (event.type !== 'call.requested' || event.to !== owner) return;
  if (Math.abs(at - nonces.sweptAt) >= MINUTE_MS) forgetExpired(nonces, at);
  const expiries = nonces.expiryByCaller.get(event.by);
  if (expiries === undefined) nonces.expiryByCaller.set(event.by, new Map([[event.nonce, event.expires_at]]));
  else expiries.set(event.nonce, event.expires_at);
  nonces.count++;
}

function forgetExpired(nonces: Nonces, at: number): void {
  nonces.sweptAt = at;
  for (const [caller, expiries] of nonces.expiryByCaller) {
    for (const [nonce, expiresAt] of expiries) {
      if (expiresAt >= at) continue;
      expiries.delete(nonce);
      nonces.count--;
      nonces.forgottenUntil = Math.max(nonces.forgottenUntil, expiresAt);
    }
    if (expiries.size === 0) nonces.expiryByCaller.delete(caller);
  }
}
