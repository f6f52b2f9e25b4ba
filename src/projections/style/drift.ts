import type { StyleVector } from '../../engine/events.ts';
import { exp } from '../../engine/maths.ts';
import type { MeasuringParams } from '../scoring-params.ts';
import { StyleMoments } from './moments.ts';

export interface DriftEpoch {
  /** When the epoch's last response was observed. */
  at: number;
  distance: number | null;
  /** The discount for this epoch's distance alone. */
  discount: number | null;
}

function sigmoid(x: number): number {
  return 1 / (1 + exp(-x));
}

/** The share of earlier evidence that is left at this distance from the baseline: 1 at no distance. */
export function driftDiscount(distance: number, params: MeasuringParams): number {
  const { drift_threshold: threshold, drift_steepness: steepness, drift_discount_floor: floor } = params;
  return 1 - (1 - floor) * (1 - sigmoid(steepness * (threshold - distance)) / sigmoid(steepness * threshold));
}

/** One vacant's style on one substrate, epoch by epoch, against a baseline that never moves. */
export class DriftTrack {
  readonly epochs: DriftEpoch[] = [];
  /** The discount for the greatest distance so far, so that staying at a distance costs nothing more. */
  discount = 1;
  private baseline: StyleMoments | null = null;
  private window = new StyleMoments();

  /** Returns the epoch that this response completed, if it did. */
  add(features: StyleVector, at: number, params: MeasuringParams): DriftEpoch | undefined {
    const { window, baseline } = this;
    window.add(features);
    if (window.responses < params.drift_epoch_responses) return undefined;
    this.window = new StyleMoments();
    if (baseline === null) {
      this.baseline = window;
      return undefined;
    }
    const distance = baseline.distanceTo(window, 0, params.style_noise_margin);
    const epoch = { at, distance, discount: distance === null ? null : driftDiscount(distance, params) };
    this.discount = Math.min(this.discount, epoch.discount ?? 1);
    this.epochs.push(epoch);
    return epoch;
  }
}
