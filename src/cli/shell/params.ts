import * as Param from 'effect/cli/Param';
import * as Option from 'effect/Option';

interface Options<T> {
  readonly default?: T;
  /** Flags are optional and arguments required, unless this or a default says otherwise. */
  readonly required?: boolean;
  readonly repeated?: true;
  /** Stands for the value in `--help`, such as `DIR`. */
  readonly placeholder?: string;
}

interface NumberOptions extends Options<number> {
  readonly min?: number;
  readonly max?: number;
}

type Kind = Param.ParamKind;

type Value<K extends Kind, T, O> = O extends { repeated: true }
  ? readonly T[]
  : O extends { default: NonNullable<unknown> } | { required: true }
    ? T
    : O extends { required: false }
      ? T | undefined
      : K extends 'flag'
        ? T | undefined
        : T;

type Declared<K extends Kind, T, O> = Param.Param<K, Value<K, T, NoInfer<O>>>;

interface Declarations<K extends Kind> {
  text<const O extends Options<string> = object>(name: string, help: string, options?: O): Declared<K, string, O>;
  integer<const O extends NumberOptions = object>(name: string, help: string, options?: O): Declared<K, number, O>;
  number<const O extends NumberOptions = object>(name: string, help: string, options?: O): Declared<K, number, O>;
  choice<const T extends string, const O extends Options<T> = object>(
    name: string,
    choices: readonly T[],
    help: string,
    options?: O,
  ): Declared<K, T, O>;
}

function declare<T>(single: Param.Param<Kind, T>, help: string, options: Options<T> = {}): Param.Param<Kind, unknown> {
  const { required = single.kind === 'argument', placeholder } = options;
  const param = Param.withDescription(placeholder ? Param.withMetavar(single, placeholder) : single, help);
  if (options.repeated) return Param.variadic(param, { min: required ? 1 : 0 });
  if (options.default !== undefined) return Param.withDefault(param, options.default);
  return required ? param : Param.map(Param.optional(param), Option.getOrUndefined);
}

function inRange(param: Param.Param<Kind, number>, { min, max }: NumberOptions = {}): Param.Param<Kind, number> {
  const range = max === undefined ? `at least ${min}` : min === undefined ? `at most ${max}` : `${min} to ${max}`;
  return Param.filter(
    param,
    (value) => value >= (min ?? value) && value <= (max ?? value),
    () => range,
  );
}

function declarations<K extends Kind>(kind: K): Declarations<K> {
  return {
    text: (name, help, options) => declare(Param.String(kind, name), help, options),
    integer: (name, help, options) => declare(inRange(Param.Int(kind, name), options), help, options),
    number: (name, help, options) => declare(inRange(Param.Finite(kind, name), options), help, options),
    choice: (name, choices, help, options) => declare(Param.Literals(kind, name, choices), help, options),
  } as Declarations<K>;
}

/** True when given. It takes no value, so the next word stays an argument even if it is `1` or `no`. */
function toggle(name: string, help: string): Param.Param<'flag', boolean> {
  const bare = Param.withoutNegation(Param.withOptionalValue(Param.Boolean('flag', name), 'true'));
  return Param.withDefault(Param.withDescription(bare, help), false);
}

export const argument = declarations('argument');
export const flag = { ...declarations('flag'), toggle };
