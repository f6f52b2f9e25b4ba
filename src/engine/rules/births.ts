import { BIRTH_PATHS, type Citation, type Profile, type SpawnConsented, type VacantBorn } from '../events.ts';
import { type Refusal, refuse } from '../refusal.ts';
import { dealingsOf, enrol, type State, type Vacant } from '../state.ts';
import { HOUR_MS } from '../time.ts';
import { checkAwake } from './lifecycle.ts';
import { checkProfile, isName, isSameSet, isSubset } from './names.ts';
import { noteTime, windowHolds } from './rate-window.ts';

export function checkConsent(state: State, parent: Vacant, event: SpawnConsented): Refusal | undefined {
  if (state.vacants.has(event.child)) return refuse('key_in_use', event.child);
  if (parent.closed && event.path !== 'D2') return refuse('closed_child', parent.label);
  if (windowHolds(parent.dealings?.spawnTimes, state.rules.spawns_per_hour, HOUR_MS, event.at)) {
    return refuse('spawn_limit', parent.label);
  }
  return checkAwake(parent) ?? checkProfile(event.profile, parent.label) ?? checkPath(parent, event);
}

function checkPath({ profile: parent, label }: Vacant, { path, profile: child }: SpawnConsented): Refusal | undefined {
  switch (path) {
    case 'D1':
      return isSameSet(child.capabilities, parent.capabilities) && !isSameBundle(child, parent)
        ? undefined
        : refuse('policy_unchanged', label);
    case 'D2':
      return isSubset(child.tools, parent.tools) ? undefined : refuse('tools_widened', label);
    case 'D3':
      return isSubset(child.capabilities, parent.capabilities) ? refuse('capability_unchanged', label) : undefined;
    case 'D4':
      return undefined;
    case 'D5':
      return isSameBundle(child, parent) && !isSubset(child.substrates, parent.substrates)
        ? undefined
        : refuse('not_same_bundle', label);
    default:
      return refuse('bad_name', `${label}'s path must be one of ${BIRTH_PATHS.join(', ')}`);
  }
}

function isSameBundle(a: Profile, b: Profile): boolean {
  return a.prompt_sha256 === b.prompt_sha256 && isSameSet(a.tools, b.tools);
}

export function applyConsent(state: State, parent: Vacant, { seq, at, child, path, profile }: SpawnConsented): void {
  const dealings = dealingsOf(parent);
  dealings.consents.set(seq, { child, path, profile });
  noteTime(dealings.spawnTimes, state.rules.spawns_per_hour, at);
}

/** All that a birth needs apart from its consents being in the log already. */
export function checkNewborn(state: State, event: VacantBorn): Refusal | undefined {
  if (state.vacants.has(event.by)) return refuse('key_in_use', event.by);
  if (state.labels.has(event.label)) return refuse('label_in_use', event.label);
  return checkBirthForm(event);
}

/** What a birth must keep in any log. */
export function checkBirthForm(event: VacantBorn): Refusal | undefined {
  if (!isName(event.label) || (event.controller !== undefined && !isName(event.controller))) {
    return refuse('bad_name', event.by);
  }
  if (event.birth !== undefined) {
    const { path, consents } = event.birth;
    const parents = new Set(consents.map((consent) => consent.by)).size;
    if (parents !== consents.length || parents !== (path === 'D4' ? 2 : 1))
      return refuse('missing_consent', event.label);
  }
  return checkProfile(event.profile, event.label);
}

export function checkConsentsGiven(state: State, event: VacantBorn): Refusal | undefined {
  const given = event.birth?.consents.every((citation) => consentMatches(state, citation, event)) ?? true;
  return given ? undefined : refuse('missing_consent', event.label);
}

function consentMatches(state: State, citation: Citation, { by, birth, profile }: VacantBorn): boolean {
  const consent = state.vacants.get(citation.by)?.dealings?.consents.get(citation.seq);
  return (
    consent !== undefined &&
    consent.child === by &&
    consent.path === birth?.path &&
    isSameBundle(consent.profile, profile) &&
    isSameSet(consent.profile.substrates, profile.substrates) &&
    isSameSet(consent.profile.capabilities, profile.capabilities)
  );
}

export function applyBirth(state: State, child: Vacant, event: VacantBorn): void {
  child.label = event.label;
  child.profile = event.profile;
  child.controller = event.controller ?? null;
  // Anyone can pick any label for a key of their own, so a foreign label never answers to a name.
  if (!child.foreign) state.labels.set(event.label, child.id);
  if (event.birth === undefined) return;
  child.path = event.birth.path;
  child.closed = event.birth.path === 'D2';
  child.parents = event.birth.consents.map((consent) => consent.by);
  for (const consent of event.birth.consents) {
    const parent = enrol(state, consent.by);
    parent.dealings?.consents.delete(consent.seq);
    child.generation = Math.max(child.generation, parent.generation + 1);
  }
}
