import type { VacantEvent, VacantId } from '../engine/events.ts';
import { RefusedError } from '../engine/refusal.ts';
import { readLog } from './follow-log.ts';
import { findIdentity, type Identity } from './home.ts';
import type { Logbook } from './logbook.ts';

/** The signed births and consents that show a vacant's descent, ending in its own birth. Its logbook opens with them. */
export function birthPapers({ files }: Identity): VacantEvent[] {
  const papers: VacantEvent[] = [];
  for (const { entry } of readLog(files.log)) {
    if (entry.type !== 'received') return [...papers, entry];
    papers.push(entry.event);
  }
  return papers;
}

/** A closed child deals only with its tree, so a step that is refused for that is tried again with the other's papers. */
export async function withKin<Result>(
  home: string,
  logbook: Logbook,
  other: VacantId,
  step: () => Promise<Result>,
): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    const kin = error instanceof RefusedError && error.code === 'outside_tree' ? findIdentity(home, other) : undefined;
    if (kin === undefined) throw error;
    await logbook.learn(birthPapers(kin));
    return step();
  }
}
