import type { Vacant } from '../../engine/state.ts';
import type { Assessment, ScoreQuery } from '../reputation/assessment.ts';
import { floats } from '../reputation/columns.ts';

const LEAST_EPOCH_ROWS = 16;

/**
 * Scores that are cheap enough to ask for on every call. New evidence counts at once under the last weighing, and all
 * of it is weighed again each time it has grown by a fixed share, which keeps the total cost in step with the log.
 */
export class RunningScores {
  private readonly assess: () => Assessment;
  private assessment: Assessment | null = null;
  private epochEndRow = 0;
  /** By vacant index; NaN where it must be worked out again. */
  private ucbs = floats(0);

  constructor(assess: () => Assessment) {
    this.assess = assess;
  }

  countRow(row: number, target: number): void {
    if (row >= this.epochEndRow) {
      this.beginEpoch();
      return;
    }
    this.assessment!.posteriors.addLater(row);
    if (target < this.ucbs.length) this.ucbs[target] = Number.NaN;
  }

  ucb(vacant: Vacant, query?: ScoreQuery): number {
    const assessment = this.assessment ?? this.beginEpoch();
    const { index } = vacant;
    if (query !== undefined || index >= this.ucbs.length) return assessment.ucb(vacant, query);
    if (Number.isNaN(this.ucbs[index]!)) this.ucbs[index] = assessment.ucb(vacant);
    return this.ucbs[index]!;
  }

  hasVoice(vacant: Vacant): boolean {
    return (this.assessment ?? this.beginEpoch()).weighing.hasVoice?.(vacant.index) ?? true;
  }

  private beginEpoch(): Assessment {
    // The last weighing's columns can then be freed while the next are made.
    this.assessment = null;
    const assessment = this.assess();
    const { evidence, conduct, params } = assessment.basis;
    const size = evidence.count + conduct.records.length;
    this.epochEndRow = evidence.count + Math.max(LEAST_EPOCH_ROWS, params.epoch_growth * size);
    this.ucbs = floats(conduct.records.length).fill(Number.NaN);
    this.assessment = assessment;
    return assessment;
  }
}
