import seedrandom from 'seedrandom';

export function chanceOf(seed: number) {
  const next = seedrandom.alea(`faults ${seed}`);
  const below = (limit: number) => Math.floor(next() * limit);
  return {
    below,
    happens: (probability: number) => next() < probability,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)],
  };
}

export type Chance = ReturnType<typeof chanceOf>;

/** Everything that takes time waits here, and the seed picks what happens next. */
export class Agenda {
  #tasks: { name: string; owner?: { dead: boolean }; run(): void }[] = [];

  add(name: string, run: () => void, owner?: { dead: boolean }): void {
    this.#tasks.push({ name, run, owner });
  }

  /** Never resolves if its owner dies first. */
  wait(name: string, owner: { dead: boolean }): Promise<void> {
    return new Promise((resolve) => this.add(name, resolve, owner));
  }

  /** The name of the task that ran, if any was left. */
  runOne(chance: Chance): string | undefined {
    this.#tasks = this.#tasks.filter(({ owner }) => !owner?.dead);
    const [task] = this.#tasks.splice(chance.below(this.#tasks.length), 1);
    task?.run();
    return task?.name;
  }
}
