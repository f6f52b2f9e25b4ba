import type { Entry, VacantId } from '../engine/events.ts';
import { acceptsSubstrate } from '../engine/rules/names.ts';
import type { Vacant } from '../engine/state.ts';
import { VacantError } from '../log/vacant-error.ts';
import { type Bundle, findIdentity, type Identity, loadBundle, openLogbook } from '../store/home.ts';
import { withKin } from '../store/kin.ts';
import type { Logbook } from '../store/logbook.ts';
import { callBookOf } from './calls/call-book.ts';
import { CallHandler } from './calls/call-handler.ts';
import type { Substrate } from './calls/substrate.ts';
import { heartbeatOf, startHeartbeats } from './heartbeats.ts';

export interface HostOptions {
  substrate: Substrate;
  /** Who may spend a paid substrate beside the vacants of this home. `anyone` includes unsigned callers. */
  allow?: readonly VacantId[] | 'anyone';
  /** Hears each entry that this host writes, once it is durable. */
  onEntry?: (entry: Entry) => void;
  onWarning?: (message: string) => void;
  /** Hears of a failed substrate, heartbeat or write. The host carries on. */
  onError?: (error: unknown) => void;
}

/** A vacant at work, before any transport is put in front of it. */
export interface HostedVacant {
  identity: Identity;
  bundle: Bundle;
  logbook: Logbook;
  handler: CallHandler;
  /** Its profile, halo and state as of the latest call, heartbeat or `logbook.refresh()`. */
  vacant(): Vacant;
  close(): Promise<void>;
}

/** Opens a vacant's logbook for calls, and starts its heartbeats. */
export async function hostVacant(home: string, identity: Identity, options: HostOptions): Promise<HostedVacant> {
  const hosted = await prepareVacant(home, identity, options);
  hosted.startBeating();
  return hosted;
}

/** The same in two steps, for a transport that may fail to start: a vacant that nobody can reach must not beat. */
export async function prepareVacant(
  home: string,
  identity: Identity,
  options: HostOptions,
): Promise<HostedVacant & { startBeating(): void }> {
  const { substrate, allow = [], onEntry, onWarning, onError = () => {} } = options;
  const bundle = loadBundle(identity);
  const logbook = openLogbook(identity, { onWrite: onEntry, onWarning });
  const { substrates } = logbook.owner.profile;
  if (!acceptsSubstrate(substrates, substrate.name)) {
    await logbook.close();
    const remedy = `\`vacant spawn ${identity.name} CHILD --path D5 --substrate ${substrate.name}\` makes a child that does`;
    const message = `${identity.name} accepts ${substrates.join(', ')}, not ${substrate.name}. ${remedy}.`;
    throw new VacantError('substrate_not_accepted', message);
  }
  const handler = new CallHandler({
    book: callBookOf(logbook, (other, step) => withKin(home, logbook, other, step)),
    substrate,
    prompt: bundle.prompt,
    maySpend: (caller) =>
      allow === 'anyone' || (caller !== null && (allow.includes(caller) || findIdentity(home, caller) !== undefined)),
    onError,
  });
  let stopHeartbeats: (() => void) | undefined;
  return {
    identity,
    bundle,
    logbook,
    handler,
    vacant: () => logbook.owner,
    startBeating() {
      stopHeartbeats ??= startHeartbeats(logbook, () => heartbeatOf({ home, onWarning }, identity, logbook), onError);
    },
    async close() {
      stopHeartbeats?.();
      await handler.close();
      await logbook.close();
    },
  };
}
