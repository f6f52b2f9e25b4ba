import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { loadChange } from '../../src/gate/change/change.ts';
import { readRecords } from '../../src/gate/run/details.ts';
import { readNotes } from '../../src/gate/run/report.ts';
import { listRuns } from '../../src/gate/run/run-folder.ts';
import { listSweeps, readSweep } from '../../src/lab/sweep/store.ts';
import { sealerIn } from '../../src/net/registry/local-registry.ts';
import { ContentStore, contentDigest } from '../../src/store/content-store.ts';
import { realDisk } from '../../src/store/disk.ts';
import { getIdentity, loadBundle, loadSigner } from '../../src/store/home.ts';
import { keptCheckpoints, lastCheckpoint } from '../../src/store/kept-checkpoints.ts';
import { addListing, listingsOf } from '../../src/store/whereabouts.ts';
import { checkout, temporaryFolder } from '../support/index.ts';

/** Written by write-stored.sh. The keys in it are public, and good for nothing but these tests. */
export const SAMPLES = join(checkout, 'test/stored/fixtures/format-1');

export const samplePaths = readdirSync(SAMPLES, { recursive: true }).sort();
export const LOGS = samplePaths.filter((path) => /(^\w+|\/logbook|\/registry|\/log)\.jsonl$/.test(path));

/** A copy of the samples, and each small stored file in it with the function that reads it. */
export function copySamples() {
  const folder = temporaryFolder();
  cpSync(SAMPLES, folder, { recursive: true });
  const home = join(folder, 'home');
  const [alice, operator] = [getIdentity(home, 'alice'), getIdentity(home, 'operator')];
  const [run] = listRuns(home);
  const [sweep] = listSweeps(folder);
  const attempt = run.attempt(1);
  const kept = join(operator.folder, 'checkpoints', `${alice.id.split(':')[2]}.jsonl`);
  addListing(alice, 'http://localhost:8600');
  async function readText() {
    const store = new ContentStore(alice.files.content, realDisk);
    try {
      return store.get(contentDigest('hello'));
    } finally {
      await store.close();
    }
  }
  const readers = {
    key: [join(alice.folder, 'key.json'), () => loadSigner(getIdentity(home, 'alice'))],
    bundle: [join(alice.folder, 'bundle.json'), () => loadBundle(alice)],
    listings: [join(alice.folder, 'listings.json'), () => listingsOf(alice)[0]],
    texts: [alice.files.content, readText],
    'last checkpoint': [kept, () => lastCheckpoint(operator, alice.id)],
    'kept checkpoints': [kept, () => keptCheckpoints(home, alice.files.log).furthest],
    'registry key': [join(home, 'registry/key.json'), () => sealerIn(join(home, 'registry'))],
    run: [run.file('run.json'), () => run.record()],
    notes: [join(attempt, 'notes.json'), () => readNotes(attempt)],
    records: [join(attempt, 'records.json'), () => readRecords(attempt)],
    change: [join(attempt, 'change.json'), () => loadChange(attempt)],
    sweep: [join(folder, 'sweeps', sweep, 'sweep.json'), () => readSweep(folder, sweep)],
  };
  return { folder, home, operator, run, readers };
}

export const READERS = Object.keys(copySamples().readers);
