import { closest } from 'fastest-levenshtein';
import { VacantError } from '../log/vacant-error.ts';
import type { ParamValue } from './events.ts';

export interface NumberParam {
  kind: 'number' | 'integer';
  default: number;
  min: number;
  max: number;
  meaning: string;
}

export interface ChoiceParam<Choice extends string = string> {
  kind: 'choice';
  default: Choice;
  choices: readonly Choice[];
  meaning: string;
}

export type Param = NumberParam | ChoiceParam;
export type ParamTable = Readonly<Record<string, Param>>;
export type ValuesOf<Table extends ParamTable> = { readonly [Name in keyof Table]: Table[Name]['default'] };

/** Values by name, as users give them: names in any letter case, numbers as numbers or text. */
export type Settings = Readonly<Record<string, ParamValue>>;

export function numberParam(initial: number, [min, max]: [number, number], meaning: string): NumberParam {
  return { kind: 'number', default: initial, min, max, meaning };
}

export function integerParam(initial: number, [min, max]: [number, number], meaning: string): NumberParam {
  return { kind: 'integer', default: initial, min, max, meaning };
}

export function choiceParam<const Choice extends string>(
  initial: NoInfer<Choice>,
  choices: readonly Choice[],
  meaning: string,
): ChoiceParam<Choice> {
  return { kind: 'choice', default: initial, choices, meaning };
}

/** Every parameter of the table, with the settings checked and applied. */
export function resolveParams<Table extends ParamTable>(table: Table, settings: Settings = {}): ValuesOf<Table> {
  const values = new Map(Object.entries(table).map(([name, param]) => [name, param.default]));
  for (const [given, value] of Object.entries(settings)) {
    const name = paramName(table, given);
    values.set(name, paramValue(name, table[name]!, value));
  }
  return Object.freeze(Object.fromEntries(values)) as ValuesOf<Table>;
}

/** The table's own spelling of a name that a user typed. */
export function paramName(table: ParamTable, given: string): string {
  return matchName(given, Object.keys(table), 'parameter', '`vacant params` lists them all');
}

const MOST_SUGGESTIONS = 4;

/** Finds a name regardless of letter case and of `-` for `_`, or throws with the nearest one. */
export function matchName(given: string, names: readonly string[], noun: string, hint: string): string {
  const wanted = foldName(given);
  const match = names.find((name) => name === given) ?? names.find((name) => foldName(name) === wanted);
  if (match !== undefined) return match;
  const containing = wanted.length > 2 ? names.filter((name) => foldName(name).includes(wanted)) : [];
  const few = containing.length > 0 && containing.length <= MOST_SUGGESTIONS;
  const nearest = few ? containing.join(' or ') : closest(wanted, containing.length > 0 ? containing : names);
  const suggestion = nearest === undefined ? '' : ` Did you mean ${nearest}?`;
  throw new VacantError(
    `unknown_${noun}`,
    `There is no ${noun} ${JSON.stringify(given)}.${suggestion} ${hint}.`,
    'usage',
  );
}

function foldName(name: string): string {
  return name.trim().toLowerCase().replaceAll('-', '_');
}

const DECIMAL = /^[+-]?(\d+(_\d{3})*\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function paramValue(name: string, param: Param, given: ParamValue): number | string {
  const text = String(given).trim();
  if (param.kind === 'choice') {
    const choice = param.choices.find((candidate) => foldName(candidate) === foldName(text));
    if (choice !== undefined) return choice;
  } else if (DECIMAL.test(text)) {
    const value = Number(text.replaceAll('_', '')) + 0;
    if (value >= param.min && value <= param.max && (param.kind === 'number' || Number.isInteger(value))) return value;
  }
  const comma =
    param.kind !== 'choice' && text.includes(',') ? ' Write numbers without commas, as in 0.5 or 1000.' : '';
  const message = `${name} must be ${describeRange(param)}, not ${JSON.stringify(text)}.${comma}`;
  throw new VacantError('value_out_of_range', message, 'usage');
}

export function describeRange(param: Param): string {
  if (param.kind === 'choice') return `one of ${param.choices.join(', ')}`;
  return `${param.kind === 'integer' ? 'a whole number' : 'a number'} from ${param.min} to ${param.max}`;
}

/** Reads one table's part of a run's parameters. A sweep starts many runs from one set, so each is read once. */
export function partReader<Table extends ParamTable>(table: Table): (params: Settings) => ValuesOf<Table> {
  const known = new WeakMap<Settings, ValuesOf<Table>>();
  return (params) => {
    const values = known.get(params) ?? resolveParams(table, settingsFor(table, params));
    if (Object.isFrozen(params)) known.set(params, values);
    return values;
  };
}

/** The settings that belong to one table, for reading a part of a run's parameters. */
export function settingsFor(table: ParamTable, settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => Object.hasOwn(table, name)));
}
