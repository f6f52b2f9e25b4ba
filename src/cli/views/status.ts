import type { VacantStatus } from '../../net/actions/status.ts';
import { bold, dim, type Outcome, table, type View } from '../command.ts';

export function statusOutcome(status: VacantStatus): Outcome {
  return { result: status, render: () => statusView(status) };
}

function* statusView(status: VacantStatus): View {
  const { name, vacant_id, state, capabilities, tools, substrates, halo, path, closed, logbook } = status;
  yield [bold(name), ` is ${state}`, path === null ? '' : `, a ${closed ? 'closed ' : ''}${path} child`];
  const rows = {
    vacant_id,
    capabilities: capabilities.join(', '),
    tools: tools.join(', '),
    substrates: substrates.join(', '),
    halo: halo && `version ${halo.version}: ${halo.capability_text}`,
    endpoint: halo?.endpoint,
    logbook: `${logbook.path} (${logbook.entries.toLocaleString('en')} entries)`,
  };
  yield table(
    [],
    Object.entries(rows).flatMap(([field, value]) => (value ? [[dim(field), value]] : [])),
  );
}

export function statusListView(statuses: readonly VacantStatus[]): View {
  if (statuses.length === 0) return ['No vacants yet. `vacant init NAME` makes one.'];
  const rows = statuses.map(({ name, state, logbook, vacant_id }) => [name, state, logbook.entries, vacant_id]);
  return [table(['name', 'state', 'entries', 'vacant_id'], rows)];
}
