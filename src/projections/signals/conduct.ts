import type { StyleObserved, VacantBorn, VacantEvent, VacantId } from '../../engine/events.ts';
import { findBySeq } from '../../engine/rules/by-seq.ts';
import { isAwake } from '../../engine/rules/lifecycle.ts';
import type { State, Vacant } from '../../engine/state.ts';
import { SECOND_MS } from '../../engine/time.ts';
import type { MeasuringParams } from '../scoring-params.ts';
import { DriftTrack } from '../style/drift.ts';
import { StyleMoments } from '../style/moments.ts';
import { modelFamily } from './model-family.ts';
import { Rhythm } from './timing.ts';

/** One vacant on one substrate: the unit that has posteriors and a style baseline. */
export interface Seat {
  index: number;
  vacant: number;
  substrate: string;
  /** Equal for substrates of one model family. */
  family: number;
  drift: DriftTrack | null;
  evidenceRows: number;
}

/** What the log shows of how one vacant behaves. */
export interface Conduct {
  vacant: Vacant;
  isAnchor: boolean;
  /** Its heartbeats while awake. */
  rhythm: Rhythm;
  style: StyleMoments | null;
  seats: Seat[];
  /** The seat of its latest answer, or else of its first substrate. */
  currentSeat: Seat | null;
  latestDrift: number | null;
  /** Links kin and declared fellows into one tree per group. */
  groupedWith: Conduct | null;
}

/** The raw material of signals and drift, gathered from logged events alone. */
export class ConductBook {
  /** By vacant index. */
  readonly records: Conduct[] = [];
  readonly seats: Seat[] = [];
  private readonly state: State;
  private readonly params: MeasuringParams;
  private readonly anchors: ReadonlySet<VacantId>;
  private readonly firstByController = new Map<string, Conduct>();
  private readonly familyOfSubstrate = new Map<string, number>();
  private readonly families = new Map<string, number>();

  constructor(state: State, params: MeasuringParams, anchors: ReadonlySet<VacantId>) {
    this.state = state;
    this.params = params;
    this.anchors = anchors;
  }

  of(vacant: Vacant): Conduct {
    return vacant.index < this.records.length ? this.records[vacant.index]! : this.catchUp(vacant);
  }

  find(id: VacantId): Conduct | undefined {
    const vacant = this.state.vacants.get(id);
    return vacant && this.of(vacant);
  }

  observe(event: VacantEvent, author: Vacant): void {
    const conduct = this.of(author);
    // In a live log one event can also bring in a vacant that it only mentions.
    if (this.records.length < this.state.vacants.size) this.catchUp(author);
    switch (event.type) {
      case 'heartbeat':
        if (isAwake(author) && event.seq + 1 === author.nextSeq) {
          conduct.rhythm.add(event.at, this.state.rules.heartbeat_seconds * SECOND_MS);
        }
        break;
      case 'call.answered':
        conduct.currentSeat = this.seatOf(conduct, event.substrate);
        break;
      case 'style.observed':
        this.observeStyle(conduct, event);
        break;
      case 'vacant.born':
        this.observeBirth(conduct, event);
        break;
    }
  }

  seatOf(conduct: Conduct, substrate: string): Seat {
    if (conduct.currentSeat?.substrate === substrate) return conduct.currentSeat;
    let seat = conduct.seats.find((candidate) => candidate.substrate === substrate);
    if (seat === undefined) {
      const family = this.familyNumber(substrate);
      seat = {
        index: this.seats.length,
        vacant: conduct.vacant.index,
        substrate,
        family,
        drift: null,
        evidenceRows: 0,
      };
      this.seats.push(seat);
      // Unlike a push or a spread, this reserves no room for more.
      conduct.seats = conduct.seats.concat(seat);
    }
    return seat;
  }

  /** Whether the two are kin, or have declared one controller. */
  areGrouped(a: Conduct, b: Conduct): boolean {
    return groupOf(a) === groupOf(b);
  }

  private catchUp(wanted: Vacant): Conduct {
    const { records, state } = this;
    const onlyNew = wanted.index === records.length && state.vacants.size === records.length + 1;
    for (const vacant of onlyNew ? [wanted] : [...state.vacants.values()].slice(records.length)) {
      records.push({
        vacant,
        isAnchor: this.anchors.has(vacant.id),
        rhythm: new Rhythm(),
        style: null,
        seats: [],
        currentSeat: null,
        latestDrift: null,
        groupedWith: null,
      });
    }
    return records[wanted.index]!;
  }

  private familyNumber(substrate: string): number {
    let number = this.familyOfSubstrate.get(substrate);
    if (number === undefined) {
      const family = modelFamily(substrate);
      number = this.families.get(family) ?? this.families.size;
      this.families.set(family, number);
      this.familyOfSubstrate.set(substrate, number);
    }
    return number;
  }

  private observeBirth(conduct: Conduct, { profile, controller }: VacantBorn): void {
    if (profile.substrates.length > 0) conduct.currentSeat ??= this.seatOf(conduct, profile.substrates[0]!);
    for (const parent of conduct.vacant.parents) join(conduct, this.find(parent)!);
    if (controller === undefined) return;
    const fellow = this.firstByController.get(controller);
    if (fellow === undefined) this.firstByController.set(controller, conduct);
    else join(conduct, fellow);
  }

  private observeStyle(observer: Conduct, { answer, features, at }: StyleObserved): void {
    const subject = this.find(answer.by)!;
    subject.style ??= new StyleMoments();
    subject.style.add(features);
    // Drift erases evidence, so a rival must not be able to cause it by reporting a style that it never saw.
    if (!observer.isAnchor) return;
    const seat = this.seatOf(subject, findBySeq(subject.vacant.answers, answer.seq)!.substrate);
    seat.drift ??= new DriftTrack();
    subject.latestDrift = seat.drift.add(features, at, this.params)?.distance ?? subject.latestDrift;
  }
}

function groupOf(member: Conduct): Conduct {
  let current = member;
  while (current.groupedWith !== null) {
    current.groupedWith = current.groupedWith.groupedWith ?? current.groupedWith;
    current = current.groupedWith;
  }
  return current;
}

function join(member: Conduct, fellow: Conduct): void {
  const from = groupOf(member);
  const to = groupOf(fellow);
  if (from !== to) from.groupedWith = to;
}
