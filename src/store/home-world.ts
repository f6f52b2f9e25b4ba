import type { Entry, Received, VacantEvent, VacantId } from '../engine/events.ts';
import { VacantError } from '../log/vacant-error.ts';
import { World, type WorldOptions } from '../projections/world.ts';
import { readLog } from './follow-log.ts';
import { type Identity, listIdentities, OPERATOR } from './home.ts';

export interface HomeWorldOptions extends Omit<WorldOptions, 'owner'> {
  /** More to merge, such as a registry's entries. */
  others?: Iterable<Entry>;
  /** The time to read the world at. By default, the present. */
  now?: number;
  /** Hears every entry once it is applied, also one that had no effect. */
  onEntry?: (entry: Received, world: World) => void;
  /** Stops after this many events, and reads the world as it was then. */
  until?: number;
}

/** No key has this id, so every event counts as received: checked against the rest, and ignored if it does not fit. */
const READER = 'reader';

/** Every logbook of a home as one world, with the operator as its anchor. */
export function readHomeWorld(home: string, options: HomeWorldOptions = {}): World {
  const anchors = options.anchors ?? homeAnchors(home);
  const world = new World({ ...options, anchors, owner: READER });
  for (const entry of homeEntries(home, options.others)) {
    if (world.position === options.until) break;
    world.apply(entry);
    options.onEntry?.(entry, world);
  }
  nameLocals(world, listIdentities(home));
  if (options.until === undefined) world.now = Math.max(world.now, options.now ?? Date.now());
  return world;
}

/** Local vacants answer to their names, and no other vacant can pass for one of them. */
function nameLocals({ state }: World, identities: readonly Identity[]): void {
  const idByName = new Map(identities.map(({ name, id }) => [name.toLowerCase(), id]));
  for (const vacant of state.vacants.values()) {
    if ((idByName.get(vacant.label.toLowerCase()) ?? vacant.id) !== vacant.id) vacant.label = vacant.id;
  }
  for (const { name, id } of identities) {
    const vacant = state.vacants.get(id);
    if (vacant === undefined) continue;
    vacant.label = name;
    state.labels.set(name, id);
  }
}

function homeAnchors(home: string): VacantId[] {
  return listIdentities(home).flatMap(({ name, id }) => (name === OPERATOR ? [id] : []));
}

interface Source {
  entries: Iterator<Entry>;
  head: Entry | undefined;
  /** The `seq` of its owner's next event. */
  nextSeq: number;
}

/** Each event of a home's logbooks once, by time, and after whatever it cites. */
export function* homeEntries(home: string, others: Iterable<Entry> = []): Generator<Received> {
  const local = new Map(listIdentities(home).map((identity) => [identity.id, sourceOf(entriesOf(identity))]));
  // In order of their next entries. One that has run out leaves.
  const sources = [...local.values(), sourceOf(others)]
    .filter(({ head }) => head)
    .sort((a, b) => a.head!.at - b.head!.at);
  const seen = new Map<VacantId, Set<number>>();

  /** A local vacant's events are taken from its own logbook, so a copy waits for the original. */
  function waits({ head }: Source): boolean {
    if (head?.type !== 'received') return false;
    const author = local.get(head.event.by);
    return author?.head !== undefined && head.event.seq >= author.nextSeq;
  }

  function isFirstCopy({ by, seq }: VacantEvent): boolean {
    if (seq < (local.get(by)?.nextSeq ?? 0)) return false;
    const seqs = seen.get(by) ?? new Set();
    seen.set(by, seqs);
    return seqs.size < seqs.add(seq).size;
  }

  try {
    while (sources.length > 0) {
      // All of them wait only if a logbook was restored from an older copy.
      const place = Math.max(
        0,
        sources.findIndex((source) => !waits(source)),
      );
      const source = sources[place]!;
      const entry = source.head!;
      advance(sources, place);
      if (entry.type !== 'received') {
        source.nextSeq = entry.seq + 1;
        yield { type: 'received', at: entry.at, event: entry };
      } else if (isFirstCopy(entry.event)) {
        yield entry;
      }
    }
  } finally {
    for (const { entries } of sources) entries.return?.();
  }
}

function* entriesOf({ id, files }: Identity): Generator<Entry> {
  for (const { entry, opened } of readLog(files.log)) {
    // Only seals are checked here, so they must be the owner's.
    if (opened.key !== id)
      throw new VacantError('wrong_sealer', `${files.log} is the log of ${opened.key}, not of ${id}.`);
    yield entry;
  }
}

function sourceOf(iterable: Iterable<Entry>): Source {
  const entries = iterable[Symbol.iterator]();
  return { entries, head: entries.next().value, nextSeq: 0 };
}

function advance(sources: Source[], place: number): void {
  const source = sources[place]!;
  source.head = source.entries.next().value;
  if (source.head === undefined) return void sources.splice(place, 1);
  for (; place + 1 < sources.length && sources[place + 1]!.head!.at < source.head.at; place++) {
    sources[place] = sources[place + 1]!;
  }
  sources[place] = source;
}
