import type { Vacant } from '../../engine/state.ts';

/** Who has answered calls, and who is still a newcomer. */
export class Traffic {
  calls = 0;
  callsToNewcomers = 0;
  private readonly callsToEstablish: number;
  /** By vacant index: answers to callers with real voice, counted until the vacant is established. */
  private readonly vouched: number[] = [];

  constructor(callsToEstablish: number) {
    this.callsToEstablish = callsToEstablish;
  }

  isNewcomer({ index }: Vacant): boolean {
    return (index < this.vouched.length ? this.vouched[index]! : 0) < this.callsToEstablish;
  }

  countNewcomerCall({ index }: Vacant, callerHasVoice: boolean): void {
    this.callsToNewcomers++;
    while (this.vouched.length <= index) this.vouched.push(0);
    if (callerHasVoice) this.vouched[index]!++;
  }
}
