import { isDeepStrictEqual } from 'node:util';
import type { VacantBorn, VacantEvent, VacantId } from '../engine/events.ts';
import { DIMENSIONS } from '../projections/reputation/dimensions.ts';
import { execute, type History } from './history.ts';

/** Returns what went wrong, or `undefined` if the history keeps the invariant. */
export type Invariant = (history: History) => string | undefined;

function births({ events }: History): VacantBorn[] {
  return events.filter((event) => event.type === 'vacant.born');
}

function nameOf(history: History, id: VacantId): string {
  return births(history).find(({ by }) => by === id)?.label ?? id;
}

function parentsOf({ birth }: VacantBorn): VacantId[] {
  return birth?.consents.map(({ by }) => by) ?? [];
}

export function lineageIsAcyclic(history: History): string | undefined {
  const { vacants } = history.machine.state;
  for (const { id, parents } of vacants.values()) {
    const ancestors = new Set(parents);
    for (const ancestor of ancestors) for (const next of vacants.get(ancestor)?.parents ?? []) ancestors.add(next);
    if (ancestors.has(id)) return `${nameOf(history, id)} is its own ancestor`;
  }
  return undefined;
}

export function keysAreUnique(history: History): string | undefined {
  const holders = new Map<VacantId, string>();
  for (const { by, label } of births(history)) {
    if (holders.has(by)) return `${label} was born with the key of ${holders.get(by)}`;
    holders.set(by, label);
  }
  return undefined;
}

/** A parent signs a birth by writing a consent that names the child, which the birth then cites. */
export function childrenHaveParentsSignatures(history: History): string | undefined {
  const { steps, events, machine } = history;
  for (const step of steps) {
    for (const born of step.events) {
      if (born.type !== 'vacant.born' || (step.command.type !== 'spawn' && born.birth === undefined)) continue;
      const earlier = events.slice(0, events.indexOf(born));
      const signers = new Set<VacantId>();
      for (const { by, seq } of born.birth?.consents ?? []) {
        const consent = earlier.find((event) => event.by === by && event.seq === seq);
        if (consent?.type === 'spawn.consented' && consent.child === born.by) signers.add(by);
      }
      const needed = born.birth?.path === 'D4' ? 2 : 1;
      if (signers.size < needed) return `${born.label} has ${signers.size} of ${needed} parents' signatures`;
      const silent = machine.state.vacants.get(born.by)?.parents.find((parent) => !signers.has(parent));
      if (silent !== undefined) return `${born.label}'s parent ${nameOf(history, silent)} did not sign its birth`;
    }
  }
  return undefined;
}

export function closedToolsOnlyNarrow(history: History): string | undefined {
  const { vacants } = history.machine.state;
  for (const born of births(history)) {
    if (born.birth?.path !== 'D2') continue;
    const tools = [...born.profile.tools, ...(vacants.get(born.by)?.profile.tools ?? [])];
    for (const parent of parentsOf(born)) {
      const extra = tools.find((tool) => !vacants.get(parent)?.profile.tools.includes(tool));
      if (extra !== undefined) return `${born.label} has the tool ${extra}, which ${nameOf(history, parent)} lacks`;
    }
  }
  return undefined;
}

export function graduationKeepsKeyAndLogbook(history: History): string | undefined {
  const { steps, events, machine } = history;
  for (const step of steps) {
    const { command } = step;
    if (command.type !== 'graduate' || step.refusal !== null) continue;
    const name = nameOf(history, command.child);
    const logbook = events.filter(({ by }) => by === command.child);
    const graduated = step.events.find(({ type }) => type === 'vacant.graduated');
    if (graduated?.by !== command.child) return `${name} did not graduate under its own key`;
    const kept = machine.state.vacants.get(command.child)?.nextSeq === logbook.length;
    if (!kept || graduated.seq !== logbook.indexOf(graduated)) return `${name} did not keep its logbook`;
  }
  return undefined;
}

export function childrenStartAtPrior(history: History): string | undefined {
  const { params } = history;
  const machine = history.emptyMachine();
  for (const event of history.events) {
    machine.apply(event);
    if (event.type !== 'vacant.born' || event.birth === undefined) continue;
    const posteriors = machine.posteriors(event.by);
    for (const dimension of DIMENSIONS) {
      const { alpha, beta } = posteriors[dimension];
      if (alpha === params[`${dimension}_prior_alpha`] && beta === params[`${dimension}_prior_beta`]) continue;
      return `${event.label} starts at Beta(${alpha}, ${beta}) on ${dimension}, which is not the prior`;
    }
  }
  return undefined;
}

function isCustodyHeartbeat(event: VacantEvent): boolean {
  return event.type === 'heartbeat' && !event.liveness && event.key_in_custody;
}

export function sunkWritesOnlyCustodyHeartbeats(history: History): string | undefined {
  const sunk = new Set<VacantId>();
  for (const event of history.events) {
    const { type, by } = event;
    if (sunk.has(by) && !isCustodyHeartbeat(event)) return `${nameOf(history, by)} wrote ${type} after it sank`;
    if (type === 'vacant.sunk') sunk.add(by);
  }
  return undefined;
}

export function seqHasNoGaps(history: History): string | undefined {
  const lengths = new Map<VacantId, number>();
  for (const { by, seq } of history.events) {
    const due = lengths.get(by) ?? 0;
    if (seq !== due) return `${nameOf(history, by)} wrote seq ${seq} where ${due} was due`;
    lengths.set(by, due + 1);
  }
  return undefined;
}

/** Plays the commands again, since copying the state before every one of them would cost far more. */
export function refusalsChangeNothing(history: History): string | undefined {
  const machine = history.emptyMachine();
  for (const { command, refusal } of history.steps) {
    const before = refusal && structuredClone(machine.state);
    execute(machine, command);
    if (refusal === null || isDeepStrictEqual(structuredClone(machine.state), before)) continue;
    return `${nameOf(history, command.by)}'s ${command.type} was refused (${refusal.refused}) but changed the state`;
  }
  return undefined;
}

export function replayGivesSameState(history: History): string | undefined {
  const { machine } = history;
  const replayed = history.emptyMachine();
  for (const event of history.events) replayed.apply(event);
  if (!isDeepStrictEqual(replayed.state, machine.state)) return 'the events alone give another state';
  for (const id of machine.state.vacants.keys()) {
    if (isDeepStrictEqual(replayed.posteriors(id), machine.posteriors(id))) continue;
    return `the events alone give ${nameOf(history, id)} another reputation`;
  }
  return undefined;
}

export const INVARIANTS = {
  lineageIsAcyclic,
  keysAreUnique,
  childrenHaveParentsSignatures,
  closedToolsOnlyNarrow,
  graduationKeepsKeyAndLogbook,
  childrenStartAtPrior,
  sunkWritesOnlyCustodyHeartbeats,
  seqHasNoGaps,
  refusalsChangeNothing,
  replayGivesSameState,
} as const satisfies Record<string, Invariant>;
