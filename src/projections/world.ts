import type { CallAnswered, RatingImported, VacantEvent } from '../engine/events.ts';
import { matchName } from '../engine/params.ts';
import { findBySeq } from '../engine/rules/by-seq.ts';
import type { Vacant } from '../engine/state.ts';
import { VacantError } from '../log/vacant-error.ts';
import { Custody } from './custody.ts';
import { anchored } from './mechanisms/anchored.ts';
import type { Mechanism } from './mechanisms/mechanism.ts';
import { Referee, type RefereeOptions } from './referee.ts';
import { Assessment } from './reputation/assessment.ts';
import { type DimensionParams, dimensionParams } from './reputation/dimensions.ts';
import { Evidence, type Testimony } from './reputation/evidence.ts';
import { Directory } from './routing/directory.ts';
import { RunningScores } from './routing/running-scores.ts';
import { Traffic } from './routing/traffic.ts';
import type { MeasuringParams } from './scoring-params.ts';

export interface WorldOptions extends RefereeOptions {
  mechanism?: Mechanism;
  /** Hears each event that took effect, after the projections have. */
  onEvent?: (event: VacantEvent, author: Vacant) => void;
}

/** Where a vouch goes when the log does not show what its subject runs on. */
const UNKNOWN_SUBSTRATE = 'unknown';

/** The rules and every projection, fed by one log. */
export class World extends Referee {
  readonly mechanism: Mechanism;
  readonly evidence: Evidence;
  readonly directory = new Directory();
  readonly running = new RunningScores(() => this.weighAfresh());
  readonly traffic: Traffic;
  readonly custody: Custody;
  reviews = 0;
  /** Whether each logbook has counted 0, 1, 2… without a gap, by a tally that is kept apart from the rules. */
  chainsOk = true;
  private readonly logbookLengths: number[] = [];
  private readonly dimensions: DimensionParams;
  private readonly onEvent: WorldOptions['onEvent'];
  private readonly measuring: MeasuringParams = this.params;
  private readonly followers: World[] = [];
  private latest: { position: number; assessment: Assessment } | null = null;

  /**
   * A world with a `leader` weighs the leader's log in its own way, without applying any entry a second time. It must
   * join before the first entry, and differ only in the parameters of `WEIGHING_NAMES`.
   */
  constructor(options: WorldOptions = {}, leader?: World) {
    super(options, leader);
    leader?.followers.push(this);
    this.evidence = leader?.evidence ?? new Evidence();
    this.mechanism = options.mechanism ?? anchored;
    this.traffic = new Traffic(this.params);
    this.custody = leader?.custody ?? new Custody(this.state.rules);
    this.dimensions = dimensionParams(this.params);
    this.onEvent = options.onEvent;
  }

  /** Reputation as of now. It depends on the log and the parameters alone, and holds until the next entry. */
  assess(): Assessment {
    if (this.latest?.position !== this.position || this.latest.assessment.basis.now !== this.now) {
      this.latest = { position: this.position, assessment: this.weighAfresh() };
    }
    return this.latest.assessment;
  }

  byLabel(label: string): Vacant | undefined {
    return this.state.vacants.get(this.state.labels.get(label) ?? '');
  }

  /** The vacant with a label or id that a user typed. Throws with the nearest label. */
  named(given: string): Vacant {
    const { vacants } = this.state;
    const exact = this.byLabel(given) ?? vacants.get(given);
    if (exact !== undefined) return exact;
    const all = [...vacants.values()];
    const labels = all.map(({ label }) => label);
    const label = matchName(given, labels, 'vacant', '`vacant replay` lists them all');
    if (labels.indexOf(label) === labels.lastIndexOf(label)) return all[labels.indexOf(label)]!;
    throw new VacantError('ambiguous_label', `Several vacants call themselves ${label}. Give its id.`, 'usage');
  }

  protected override observe(event: VacantEvent, author: Vacant, at: number): void {
    super.observe(event, author, at);
    const { logbookLengths } = this;
    while (logbookLengths.length <= author.index) logbookLengths.push(0);
    if (logbookLengths[author.index]!++ !== event.seq && !author.foreign) this.chainsOk = false;
    const { type } = event;
    switch (type) {
      case 'heartbeat':
        if (author.sunkAt !== null) this.custody.observeHeartbeat(author, at);
        break;
      case 'review.given':
      case 'adoption.reported':
      case 'attestation.given':
        this.observeEvidence(author, event, at);
        break;
      case 'rating.imported':
        this.observeRating(author, event);
        break;
    }
    this.score(type, event, author);
    for (const follower of this.followers) {
      follower.now = this.now;
      follower.position = this.position;
      follower.reviews = this.reviews;
      follower.chainsOk = this.chainsOk;
      follower.score(type, event, author);
    }
  }

  /** The part of an event's effect that depends on how evidence is weighed. */
  private score(type: VacantEvent['type'], event: VacantEvent, author: Vacant): void {
    switch (type) {
      case 'heartbeat':
      case 'call.requested':
        break;
      case 'call.answered':
        this.observeAnswer(author, event as CallAnswered);
        break;
      case 'review.given':
      case 'adoption.reported':
      case 'attestation.given': {
        const { count, pair, pairs } = this.evidence;
        this.running.countRow(count - 1, pairs.target[pair[count - 1]!]!);
        break;
      }
      case 'halo.published':
      case 'halo.withdrawn':
      case 'vacant.hibernated':
      case 'vacant.revived':
      case 'vacant.sunk':
        this.directory.relist(author, this.traffic.isNewcomer(author));
        break;
    }
    this.onEvent?.(event, author);
  }

  private weighAfresh(): Assessment {
    const { evidence, conduct, signals, params, dimensions, now } = this;
    return new Assessment({ evidence, conduct, signals, params, dimensions, now }, this.mechanism);
  }

  private observeAnswer(callee: Vacant, { call }: CallAnswered): void {
    const { traffic } = this;
    traffic.calls++;
    if (!traffic.isNewcomer(callee)) return;
    const { vacant: caller, isAnchor } = this.conduct.find(call.by)!;
    traffic.countNewcomerCall(callee, isAnchor || (this.running.hasVoice(caller) && traffic.sponsor(caller, this.now)));
    if (!traffic.isNewcomer(callee)) this.directory.relist(callee, false);
  }

  /** Nobody is routed to in an imported log, so the running scores are left alone. */
  private observeRating(rater: Vacant, { subject, score, at }: RatingImported): void {
    const { conduct, position } = this;
    const seat = conduct.seatOf(conduct.find(subject)!, UNKNOWN_SUBSTRATE);
    this.reviews++;
    const testimony: Testimony = { reviewer: rater.index, seat, byCaller: false, at, position };
    this.evidence.addRating(testimony, score, this.measuring.imported_rating_contrast);
  }

  private observeEvidence(
    author: Vacant,
    event: Extract<VacantEvent, { type: 'review.given' | 'adoption.reported' | 'attestation.given' }>,
    at: number,
  ): void {
    const { evidence, conduct, position } = this;
    const isVouch = event.type === 'attestation.given';
    const subject = conduct.find(isVouch ? event.subject : event.answer.by)!;
    const answer = isVouch ? undefined : findBySeq(subject.vacant.answers, event.answer.seq);
    const seat = conduct.seatOf(subject, answer?.substrate ?? subject.currentSeat?.substrate ?? UNKNOWN_SUBSTRATE);
    const testimony: Testimony = { reviewer: author.index, seat, byCaller: answer?.caller === author.id, at, position };
    if (event.type === 'review.given') {
      this.reviews++;
      evidence.addReview(testimony, event, answer!.selfScore, this.measuring.self_score_penalty);
    } else if (isVouch) {
      evidence.addAttestation(testimony);
    } else {
      evidence.addAdoption(testimony, event.adopted);
    }
  }
}
