import type { Citation, VacantEvent } from '../events.ts';
import type { AnyShape } from './shape.ts';
import { CITATION, EVENT } from './shapes.ts';

type Collect = (value: unknown, found: Citation[]) => void;

/** A function that visits only those parts of a value where its shape allows a citation, if there are any. */
function collector(shape: AnyShape): Collect | undefined {
  if (shape === CITATION) return (value, found) => void found.push(value as Citation);
  if (shape.kind === 'list' || shape.kind === 'nullable') {
    const collect = collector(shape.inner);
    if (collect === undefined || shape.kind !== 'list') return collect;
    return (items, found) => {
      for (const item of items as unknown[]) collect(item, found);
    };
  }
  if (shape.kind !== 'object') return undefined;
  const members = shape.fields.flatMap(({ name, shape: inner }) => {
    const collect = collector(inner);
    return collect === undefined ? [] : [{ name, collect }];
  });
  if (members.length === 0) return undefined;
  return (value, found) => {
    for (const { name, collect } of members) {
      const member = (value as Record<string, unknown>)[name];
      if (member !== undefined && member !== null) collect(member, found);
    }
  };
}

const collectors = new Map([...EVENT.variants].map(([type, shape]) => [type, collector(shape)]));

/** The event's own citation objects, not copies. */
export function citationsOf(event: VacantEvent): Citation[] {
  const found: Citation[] = [];
  collectors.get(event.type)?.(event, found);
  return found;
}
