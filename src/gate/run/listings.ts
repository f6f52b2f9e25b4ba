import { VacantError } from '../../log/vacant-error.ts';
import { type RunListing, readListing } from './report.ts';
import { listRuns } from './run-folder.ts';
import { readEvents } from './run-log.ts';

/** Newest first, each read only when it is asked for. A damaged run is reported and hides no other. */
export function* listings(
  home: string,
  workspace: string | undefined,
  onDamage: (message: string) => void,
): Generator<RunListing> {
  for (const run of listRuns(home)) {
    try {
      if (workspace !== undefined && run.record().workspace !== workspace) continue;
      yield readListing(run, readEvents(run));
    } catch (error) {
      if (!(error instanceof VacantError)) throw error;
      onDamage(error.message);
    }
  }
}
