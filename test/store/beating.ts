import { signEvent } from '../../src/engine/format/event-signature.ts';
import { openLiveLog } from '../../src/store/live-log.ts';
import { sealer } from '../engine/format/sample-run.ts';

export const heartbeat = (seq) =>
  signEvent({ type: 'heartbeat', by: sealer.id, seq, at: seq, liveness: true, key_in_custody: true }, sealer);

/** A writer whose every entry takes the next seq, so that a lost or doubled one shows. */
export function openBeating(path, options = {}) {
  const recoveries = [];
  let next = options.from?.events ?? 0;
  const onEntry = (_, position) => {
    next = position;
  };
  const log = openLiveLog(path, { sealer, onEntry, onRecovery: (recovery) => recoveries.push(recovery), ...options });
  async function beat() {
    let seq = -1;
    await log.append(() => {
      seq = next;
      return [heartbeat(seq)];
    });
    return seq;
  }
  return { log, beat, recoveries };
}
