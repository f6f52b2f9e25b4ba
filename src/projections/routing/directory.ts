import { isAwake } from '../../engine/rules/lifecycle.ts';
import type { Vacant } from '../../engine/state.ts';

/** A list that can be drawn from, added to and taken from in constant time. */
class Roster {
  readonly members: Vacant[] = [];
  private readonly places = new Map<Vacant, number>();

  add(vacant: Vacant): void {
    this.places.set(vacant, this.members.push(vacant) - 1);
  }

  remove(vacant: Vacant): void {
    const place = this.places.get(vacant)!;
    const last = this.members.pop()!;
    this.places.delete(vacant);
    if (last === vacant) return;
    this.members[place] = last;
    this.places.set(last, place);
  }
}

export interface Offers {
  established: { readonly members: readonly Vacant[] };
  newcomers: { readonly members: readonly Vacant[] };
}

const NO_OFFERS: Offers = { established: new Roster(), newcomers: new Roster() };

/** The ACTIVE vacants that offer each capability. */
export class Directory {
  private readonly offers = new Map<string, { established: Roster; newcomers: Roster }>();
  private readonly listings = new Map<Vacant, Roster[]>();

  offering(capability: string): Offers {
    return this.offers.get(capability) ?? NO_OFFERS;
  }

  /** Brings a vacant's listings in line with its state. */
  relist(vacant: Vacant, isNewcomer: boolean): void {
    for (const roster of this.listings.get(vacant) ?? []) roster.remove(vacant);
    const capabilities = isAwake(vacant) ? new Set(vacant.halo?.capabilities) : [];
    const rosters = [...capabilities].map((capability) => this.rosterFor(capability, isNewcomer));
    for (const roster of rosters) roster.add(vacant);
    this.listings.set(vacant, rosters);
  }

  private rosterFor(capability: string, isNewcomer: boolean): Roster {
    let offers = this.offers.get(capability);
    if (offers === undefined) {
      offers = { established: new Roster(), newcomers: new Roster() };
      this.offers.set(capability, offers);
    }
    return isNewcomer ? offers.newcomers : offers.established;
  }
}
