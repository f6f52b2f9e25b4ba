import { type ParamTable, resolveParams, type Settings, settingsFor, type ValuesOf } from '../engine/params.ts';
import type { Basis, Mechanism, Weighing } from '../projections/mechanisms/mechanism.ts';

/** A user's mechanism, which may bring parameters of its own. */
export interface OwnMechanism extends Mechanism {
  params?: ParamTable;
  /** The digest of its file. The loader sets it. */
  source_sha256?: string;
}

export interface MechanismDefinition<Table extends ParamTable> extends Pick<Mechanism, 'name' | 'summary'> {
  params?: Table;
  weigh(basis: Basis & { params: ValuesOf<Table> }): Weighing;
}

/** Gives `weigh` the types of the mechanism's own parameters. */
export function defineMechanism<Table extends ParamTable>(mechanism: MechanismDefinition<Table>): OwnMechanism {
  return mechanism as OwnMechanism;
}

/** A world knows only the common parameters, so a mechanism's own are added to what it is shown. */
export function withOwnParams(mechanism: OwnMechanism, settings: Settings): OwnMechanism {
  if (mechanism.params === undefined) return mechanism;
  const own = resolveParams(mechanism.params, settingsFor(mechanism.params, settings));
  return { ...mechanism, weigh: (basis) => mechanism.weigh({ ...basis, params: { ...basis.params, ...own } }) };
}
