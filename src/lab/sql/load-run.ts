import { resolve } from 'node:path';
import { isLiveLog, type LogOpened } from '../../engine/events.ts';
import { ENTRIES_PER_BLOCK } from '../../engine/format/limits.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { Replay, type ReplayOptions } from '../../scenarios/replay.ts';
import { metricsOf } from '../../scenarios/result.ts';
import { listIdentities } from '../../store/home.ts';
import { readHomeWorld } from '../../store/home-world.ts';
import { type LogReport, verifyLog } from '../../store/verify-log.ts';
import { verifyWithRules } from '../../store/verify-with-rules.ts';
import { damagedLog } from '../replay-log.ts';
import type { ChosenLog } from './choose-logs.ts';
import { addEvent, addProjections, type RunWriters } from './run-rows.ts';

const HOME_RUN = 'home';

/** Writes a log's rows from the very bytes that it verifies, and throws if they fail. */
export async function loadLog(
  { path, scored }: ChosenLog,
  writers: RunWriters,
  options: ReplayOptions,
  signal?: AbortSignal,
): Promise<void> {
  let opened!: LogOpened;
  let replay!: Replay;
  const report = await verifyLog(path, {
    rules(header) {
      opened = header;
      replay = new Replay(header, scored ? options : { ...options, set: { mechanism: 'mean' } });
      return (entry, position) => {
        if (position % ENTRIES_PER_BLOCK === 1) signal?.throwIfAborted();
        const refusal = replay.admit(entry);
        if (refusal === undefined) addEvent(writers, header.origin, replay.world, entry);
        return refusal;
      };
    },
  });
  checkVerified(path, report);
  const { origin, scenario, seed, sign, params } = opened;
  const kind = isLiveLog(opened) ? 'live' : scenario === undefined ? 'imported' : 'simulated';
  const metrics = scored && writers.runs ? JSON.stringify(metricsOf(replay.world, replay.meter)) : null;
  writers.runs?.add([
    origin,
    kind,
    scenario,
    seed,
    sign,
    report.events,
    report.root,
    resolve(path),
    JSON.stringify(params),
    metrics,
  ]);
  addProjections(writers, origin, replay.world, scored);
}

/** All logbooks of a home as one run, so that an event which two of them hold counts once. */
export async function loadHome(home: string, writers: RunWriters): Promise<void> {
  if (listIdentities(home).length === 0) return;
  const world = readHomeWorld(home, { onEntry: (entry, reading) => addEvent(writers, HOME_RUN, reading, entry) });
  // Afterwards, since logbooks only grow: whatever was read above is then part of what is checked.
  for (const { files } of listIdentities(home)) checkVerified(files.log, await verifyWithRules(files.log));
  const metrics = writers.runs && JSON.stringify(metricsOf(world));
  writers.runs?.add([HOME_RUN, 'live', null, null, 'each', world.position, null, home, null, metrics]);
  addProjections(writers, HOME_RUN, world, true);
}

function checkVerified(path: string, { problem }: LogReport): void {
  if (problem === undefined) return;
  const { code, message } = damagedLog(path, problem);
  throw new VacantError(code, `${message} Restore or move it, or name the logs to read with --log.`);
}
