import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { VacantError } from '../../log/vacant-error.ts';
import type { Mechanism } from '../../projections/mechanisms/mechanism.ts';
import type { Scenario } from '../../scenarios/scenario.ts';
import { LIBRARY_MARK, META_MARK, type Source } from './compile-source.ts';

export interface Definitions {
  scenarios: Scenario[];
  mechanisms: Mechanism[];
}

type Fields = Record<string, unknown>;

const SCENARIO_STEPS = ['cast', 'play', 'meter'];
/** A name becomes part of a file name and of a log's origin. */
const NAME = /^[a-z][\w-]{0,63}$/i;

/** Runs a user's module and collects the scenarios and mechanisms that it exports, each marked with its digest. */
export async function evaluateSource(source: Source): Promise<Definitions> {
  const exported = await importSource(source);
  // What a CommonJS file exports arrives inside `default`, and so may a list.
  const values = [...Object.values(exported), ...(isObject(exported.default) ? Object.values(exported.default) : [])];
  const objects = [...new Set(values.filter(isObject))];
  const scenarios = objects.filter((value) => SCENARIO_STEPS.some((step) => typeof value[step] === 'function'));
  const mechanisms = objects.filter((value) => typeof value.weigh === 'function');
  if (scenarios.length + mechanisms.length === 0) {
    throw fault(source, 'exports no scenario (an object with cast, play and meter) and no mechanism (one with weigh)');
  }
  for (const scenario of scenarios) {
    const missing = SCENARIO_STEPS.find((step) => typeof scenario[step] !== 'function');
    if (missing !== undefined) throw fault(source, `exports a scenario without the function ${missing}`);
  }
  return {
    scenarios: scenarios.map((value) => marked<Scenario>(source, value, { summary: '', seed: 1, params: {} })),
    mechanisms: mechanisms.map((value) => marked<Mechanism>(source, value, { summary: '' })),
  };
}

function marked<Definition>(source: Source, value: Fields, defaults: Partial<Definition>): Definition {
  if (typeof value.name !== 'string' || !NAME.test(value.name)) {
    const rule = 'a letter and then up to 63 letters, digits, "_" or "-"';
    throw fault(source, `exports a definition whose name is ${JSON.stringify(value.name)}. A name is ${rule}`);
  }
  // The prototype is kept, since a definition may be an instance of a class.
  return Object.assign(Object.create(Object.getPrototypeOf(value)), defaults, value, { source_sha256: source.sha256 });
}

async function importSource(source: Source): Promise<Fields> {
  const { path, code } = source;
  const url = pathToFileURL(path).href;
  // The running copy, so that the file needs no installation of its own and shares its classes with the simulator.
  const library = pathToFileURL(createRequire(import.meta.url).resolve('vacant-network')).href;
  const text = [
    `import { createRequire as __vacantRequire } from 'node:module';`,
    `const ${META_MARK} = ${JSON.stringify({ url, filename: path, dirname: dirname(path) })};`,
    `const require = __vacantRequire(${META_MARK}.url);`,
    code.replaceAll(JSON.stringify(LIBRARY_MARK), () => JSON.stringify(library)),
    `//# sourceURL=${url}`,
  ].join('\n');
  try {
    return await import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`);
  } catch (cause) {
    throw fault(source, `failed to load: ${String(cause).replace(library, 'vacant-network')}`, cause);
  }
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

function fault({ path }: Source, problem: string, cause?: unknown): VacantError {
  return new VacantError('bad_source', `${path} ${problem}.`, 'usage', { cause });
}
