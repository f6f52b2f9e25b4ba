import type { VacantId } from '../../engine/events.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { Mechanism } from '../../projections/mechanisms/mechanism.ts';
import { Assessment, WORK_WEIGHTS } from '../../projections/reputation/assessment.ts';
import { dimensionParams } from '../../projections/reputation/dimensions.ts';
import type { ScoringParams } from '../../projections/scoring-params.ts';
import { World } from '../../projections/world.ts';
import { ratingEvents } from '../import/rating-events.ts';
import { anchorsOf, type Ratings } from '../import/ratings.ts';

/** A mechanism under one set of parameters. */
export interface Contender {
  mechanism: Mechanism;
  params: ScoringParams;
}

/** Ratings with their users' ids, which are worth making once. */
export interface Subjects {
  ratings: Ratings;
  ids: readonly VacantId[];
}

/** A world that has heard the ratings up to some row, as replaying their log would leave it. It holds no later one. */
export class History {
  readonly world: World;
  readonly #play: (row: number) => void;
  /** By user: the index in the world, or -1. */
  readonly #indexes: Int32Array;
  readonly #ids: readonly VacantId[];
  #heard = 0;

  constructor({ ratings, ids }: Subjects, params: ScoringParams) {
    const world = new World({ imported: true, params, anchors: anchorsOf(ratings).map((user) => ids[user]!) });
    this.world = world;
    this.#ids = ids;
    this.#indexes = new Int32Array(ids.length).fill(-1);
    this.#play = ratingEvents(ratings, ids, (event) => world.apply(event));
  }

  hearUntil(row: number): void {
    while (this.#heard < row) this.#play(this.#heard++);
  }

  /** A user who has not appeared yet gets the index that the next newcomer would. */
  indexOf(user: number): number {
    const { vacants } = this.world.state;
    if (this.#indexes[user]! < 0) this.#indexes[user] = vacants.get(this.#ids[user]!)?.index ?? -1;
    return this.#indexes[user]! < 0 ? vacants.size : this.#indexes[user]!;
  }
}

/** A history for each contender. Those that read a rating alike share one. */
export function historiesFor(subjects: Subjects, contenders: readonly Contender[]): History[] {
  const byContrast = new Map<number, History>();
  return contenders.map(({ params }) => {
    const history = byContrast.get(params.imported_rating_contrast) ?? new History(subjects, params);
    byContrast.set(params.imported_rating_contrast, history);
    return history;
  });
}

/** One weighing of a history. Ratings heard afterwards count under it, as they do in routing. */
export class Forecaster {
  readonly #history: History;
  readonly #name: string;
  readonly #assessment: Assessment;
  #counted: number;

  constructor(history: History, { mechanism, params }: Contender, now: number) {
    const { evidence, conduct, signals } = history.world;
    this.#history = history;
    this.#name = mechanism.name;
    this.#assessment = new Assessment(
      { evidence, conduct, signals, params, dimensions: dimensionParams(params), now },
      mechanism,
    );
    this.#counted = evidence.count;
  }

  /** The rated user's reputation. */
  score(rated: number): number {
    const { weighing, posteriors, basis } = this.#assessment;
    const target = this.#history.indexOf(rated);
    if (weighing.scoreOf !== undefined) return this.#checked(weighing.scoreOf(target));
    while (this.#counted < basis.evidence.count) posteriors.addLater(this.#counted++);
    return this.#checked(posteriors.score(basis.conduct.records[target]?.seats ?? [], WORK_WEIGHTS, 0));
  }

  /** The rating that this rater is expected to give. */
  rating(rater: number, rated: number): number {
    const { weighing } = this.#assessment;
    if (weighing.predict === undefined) return this.score(rated);
    return this.#checked(weighing.predict(this.#history.indexOf(rater), this.#history.indexOf(rated)));
  }

  /** Rounded, so that the order of a sum cannot break what is really a tie. */
  #checked(score: number): number {
    if (Number.isFinite(score)) return Math.round(score * 1e12) / 1e12;
    throw new VacantError('bad_mechanism', `The mechanism ${this.#name} gave ${score} as a score.`);
  }
}
