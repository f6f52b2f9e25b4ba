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
    mechanisms: mechanisms.map((value) => guarded(marked<Mechanism>(source, value, { summary: '' }))),
  };
}

function marked<Definition>(source: Source, value: Fields, defaults: Partial<Definition>): Definition {
  if (typeof value.name !== 'string' || !NAME.test(value.name)) {
    const rule = 'a letter and then up to 63 letters, digits, "_" or "-"';
    throw fault(source, `exports a definition whose name is ${JSON.stringify(value.name)}. A name is ${rule}`);
  }
  return { ...defaults, ...flattened(value), source_sha256: source.sha256 } as Definition;
}

/** A copy that can be spread, even of an instance of a class. Its methods still act on the original. */
function flattened<Original extends object>(original: Original): Original {
  const copy: Fields = {};
  for (let layer = original; layer !== null && layer !== Object.prototype; layer = Object.getPrototypeOf(layer)) {
    for (const key of Object.getOwnPropertyNames(layer)) {
      const field = (original as Fields)[key];
      if (key !== 'constructor') copy[key] = typeof field === 'function' ? field.bind(original) : field;
    }
  }
  return copy as Original;
}

/** One NaN would spread through every score and show as nothing worse than `null`, so it is stopped where it starts. */
function guarded(mechanism: Mechanism): Mechanism {
  function checked(method: string, find: (place: number) => number, most: number): (place: number) => number {
    return (place) => {
      const value = find(place);
      if (Number.isFinite(value) && value >= 0 && value <= most) return value;
      const range = most === 1 ? 'from 0 to 1' : 'of 0 or more';
      const rule = `It must give a number ${range}, also for rows and vacants that came after the weighing`;
      throw new VacantError('bad_mechanism', `${method}(${place}) of ${mechanism.name} gave ${value}. ${rule}.`);
    };
  }
  return {
    ...mechanism,
    weigh(basis) {
      const weighing = flattened(mechanism.weigh(basis) ?? {});
      if (typeof weighing.weightOf !== 'function') {
        throw new VacantError('bad_mechanism', `weigh of ${mechanism.name} must return an object with weightOf(row).`);
      }
      weighing.weightOf = checked('weightOf', weighing.weightOf, Number.MAX_VALUE);
      weighing.scoreOf &&= checked('scoreOf', weighing.scoreOf, 1);
      return weighing;
    },
  };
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
