import type { VacantEvent, VacantId } from '../engine/events.ts';

export type LabelOf = (id: VacantId) => string;

/** What an event says beyond its type and author, in a few words. */
export function eventDetail(event: VacantEvent, labelOf: LabelOf): string {
  switch (event.type) {
    case 'vacant.born':
      if (event.birth === undefined) return '';
      return `${event.birth.path} child of ${event.birth.consents.map(({ by }) => labelOf(by)).join(' and ')}`;
    case 'spawn.consented':
      return event.path;
    case 'graduation.approved':
      return `${labelOf(event.child)} timing=${event.timing_signal} style=${event.style_signal}`;
    case 'halo.published':
      return event.capabilities.join(', ');
    case 'heartbeat':
      return event.liveness ? '' : 'key_in_custody';
    case 'call.requested':
      return `to ${labelOf(event.to)} ${event.capability}`;
    case 'call.answered':
      return `to ${labelOf(event.call.by)} ${event.outcome} substrate=${event.substrate}`;
    case 'review.given': {
      const scores = Object.entries(event.scores).map(([dimension, score]) => `${dimension}=${score}`);
      return `of ${labelOf(event.answer.by)} ${event.source} ${scores.join(' ')}`;
    }
    case 'adoption.reported':
      return `of ${labelOf(event.answer.by)} ${event.adopted ? 'used' : 'not used'}`;
    case 'style.observed':
      return `of ${labelOf(event.answer.by)}`;
    case 'attestation.given':
      return `for ${labelOf(event.subject)}`;
    case 'rating.imported':
      return `of ${labelOf(event.subject)} score=${event.score}`;
    default:
      return '';
  }
}
