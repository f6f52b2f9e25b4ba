import type * as Param from 'effect/cli/Param';
import type { Line, View } from './output/view.ts';

export { bold, dim, fields, green, type Line, red, table, type View, yellow } from './output/view.ts';
export { argument, flag } from './shell/params.ts';

export interface Output {
  /** Printed as JSON. A Map becomes an object, any other iterable an array (read lazily), a bigint a number. */
  readonly result: unknown;
  /** What a terminal shows instead. By default, the result's fields. */
  readonly render?: () => View;
}

export interface Outcome extends Output {
  readonly exitCode?: number;
}

export interface Context {
  /** Whether stdout takes JSON: it is no terminal, or `--json` was given. */
  readonly json: boolean;
  /** The words after `--`, for a command that declares `passThrough`. */
  readonly rest: readonly string[];
  /** Prints now, for a command that goes on afterwards. */
  print(output: Output): Promise<void>;
  /** One line on stdout; buffered, synchronous, fit for a hot loop. Throws once the reader has gone: let that pass. */
  writeLine(line: Line): void;
  /** As `writeLine`, but byte for byte. Not for users' text on a terminal. */
  writeRaw(data: string | Uint8Array): void;
  /** One line on stderr. */
  note(line: Line): void;
  warn(message: string): void;
  /** Draws a bar if stderr is a terminal. Each call reads the clock, so call it per block of work. */
  progress(label: string, done: number, total: number): void;
  /**
   * Runs `cleanUp` when the command ends, however it ends, last first. From this call on, as from the two below,
   * Ctrl-C waits for the event loop: a long synchronous loop must then yield now and again.
   */
  defer(cleanUp: () => unknown): void;
  /** Aborts on Ctrl-C, SIGTERM or SIGHUP, and leaves it to the handler to end. A second signal kills. */
  stopSignal(): AbortSignal;
  /** Resolves when `stopSignal` aborts. */
  untilStopped(): Promise<void>;
}

export type Params = Record<string, Param.Any>;

export type Values<P extends Params> = { [K in keyof P]: P[K] extends Param.Param<infer _Kind, infer A> ? A : never };

export interface CommandDefinition<P extends Params = Params> {
  /** Follows the summary in `--help`. */
  readonly details?: string;
  readonly examples?: readonly string[];
  /** Names the words after `--`, such as `CMD…`, and sends them to `context.rest` instead of the arguments. */
  readonly passThrough?: string;
  /** The word that stands in place of `--`. */
  readonly passThroughAfter?: string;
  /** Arguments are taken in the order written. `--json` and `--help` are added. */
  readonly params: P;
  run(values: Values<P>, context: Context): Promise<Outcome | undefined> | Promise<void> | Outcome | undefined;
}

/** The default export of a file in `commands/`. A line in one of `groups/` gives it its name and summary. */
export function defineCommand<P extends Params>(definition: CommandDefinition<P>): CommandDefinition<P> {
  return definition;
}
