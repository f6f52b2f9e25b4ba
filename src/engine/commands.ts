import type {
  AdoptionReported,
  AttestationGiven,
  BirthPath,
  CallAnswered,
  CallRequested,
  Profile,
  ReviewGiven,
  StyleObserved,
  VacantEvent,
  VacantId,
} from './events.ts';

type Fields<Event extends VacantEvent> = Omit<Event, 'type' | 'by' | 'seq' | 'at' | 'sig'>;

/** What a vacant wants to do. */
export type Intent =
  | { type: 'create'; label: string; profile: Profile; controller?: string }
  | { type: 'spawn'; child: VacantId; label: string; path: BirthPath; profile: Profile; coparent?: VacantId }
  | { type: 'graduate'; child: VacantId; capability_text: string; endpoint?: string }
  | { type: 'publish'; capability_text: string; endpoint?: string }
  | { type: 'unpublish' }
  | { type: 'hibernate' }
  | { type: 'revive' }
  | { type: 'sink' }
  | { type: 'heartbeat' }
  | ({ type: 'call' } & Fields<CallRequested>)
  | ({ type: 'answer' } & Fields<CallAnswered>)
  | ({ type: 'review' } & Fields<ReviewGiven>)
  | ({ type: 'adopt' } & Fields<AdoptionReported>)
  | ({ type: 'observe_style' } & Fields<StyleObserved>)
  | ({ type: 'attest' } & Fields<AttestationGiven>);

/** An intent, with who has it and when. For `spawn` and `graduate`, `by` is the parent. */
export type Command = Intent & { by: VacantId; at: number };

export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;

/** Measurements that some rules need and only projections can make. `null` is not measured. */
export interface Readings {
  timingSignal(a: VacantId, b: VacantId): number | null;
  styleSignal(a: VacantId, b: VacantId): number | null;
  drift(id: VacantId): number | null;
}

export const NOTHING_MEASURED: Readings = { timingSignal: () => null, styleSignal: () => null, drift: () => null };
