import type { ParamValue } from '../../engine/events.ts';
import type { Settings } from '../../engine/params.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { MECHANISMS } from '../../projections/mechanisms/built-in.ts';
import type { Mechanism } from '../../projections/mechanisms/mechanism.ts';
import { findScenario, SCENARIOS } from '../../scenarios/built-in.ts';
import type { ReplayOptions } from '../../scenarios/replay.ts';
import type { Scenario } from '../../scenarios/scenario.ts';
import { compileSource, type Source } from './compile-source.ts';
import { type Definitions, evaluateSource } from './evaluate-source.ts';

const SOURCE_FILE = /\.[cm]?[jt]s$/i;

/** The scenarios and mechanisms of a user's files. Wherever one is asked for by name, its file's path does as well. */
export class OwnCode {
  readonly sources: Source[] = [];
  readonly scenarios: Scenario[] = [];
  readonly mechanisms: Mechanism[] = [];
  readonly #byDigest = new Map<string, Definitions>();

  static async from(files: readonly (string | Source)[] = []): Promise<OwnCode> {
    const own = new OwnCode();
    for (const file of files) await own.load(file);
    return own;
  }

  static async forReplay(files: readonly string[], set: Settings): Promise<ReplayOptions> {
    const own = await OwnCode.from(files);
    return { set: await own.settings(set), scenarios: own.scenarios, mechanisms: own.mechanisms };
  }

  async load(file: string | Source): Promise<Definitions> {
    const source = typeof file === 'string' ? await compileSource(file) : file;
    const known = this.#byDigest.get(source.sha256);
    if (known !== undefined) return known;
    const definitions = await evaluateSource(source);
    addNew(this.scenarios, definitions.scenarios, SCENARIOS, source.path);
    addNew(this.mechanisms, definitions.mechanisms, MECHANISMS, source.path);
    this.sources.push(source);
    this.#byDigest.set(source.sha256, definitions);
    return definitions;
  }

  async scenario(nameOrPath: string): Promise<Scenario> {
    if (SOURCE_FILE.test(nameOrPath)) return onlyOne((await this.load(nameOrPath)).scenarios, 'scenario', nameOrPath);
    return findScenario(nameOrPath, this.scenarios);
  }

  /** The value of a parameter, with the path of a mechanism's file turned into that mechanism's name. */
  async value(name: string, value: ParamValue): Promise<ParamValue> {
    const path = String(value).trim();
    if (name.trim().toLowerCase() !== 'mechanism' || !SOURCE_FILE.test(path)) return value;
    return onlyOne((await this.load(path)).mechanisms, 'mechanism', path).name;
  }

  async settings(settings: Settings = {}): Promise<Settings> {
    const entries: [string, ParamValue][] = [];
    for (const [name, value] of Object.entries(settings)) entries.push([name, await this.value(name, value)]);
    return Object.fromEntries(entries);
  }
}

function addNew<Named extends { name: string }>(
  loaded: Named[],
  added: readonly Named[],
  builtIn: readonly Named[],
  path: string,
): void {
  for (const definition of added) {
    if ([...builtIn, ...loaded].some(({ name }) => name.toLowerCase() === definition.name.toLowerCase())) {
      const message = `${path} exports ${definition.name}, and that name is taken. Give it a name of its own.`;
      throw new VacantError('name_taken', message, 'usage');
    }
    loaded.push(definition);
  }
}

function onlyOne<Named extends { name: string }>(found: readonly Named[], noun: string, path: string): Named {
  if (found.length === 1) return found[0]!;
  const names = found.map(({ name }) => name).join(', ');
  const problem = found.length === 0 ? `no ${noun}` : `several ${noun}s (${names}). Name one, with --load ${path}`;
  throw new VacantError('bad_source', `${path} exports ${problem}.`, 'usage');
}
