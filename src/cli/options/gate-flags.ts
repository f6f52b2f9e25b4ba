import { stripVTControlCharacters } from 'node:util';
import { LEVELS } from '../../engine/gate-events.ts';
import { detectCheck } from '../../gate/check/detect-check.ts';
import { type GateOptions, realFolder } from '../../gate/run/gate-options.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { homePath } from '../../store/home.ts';
import { type Context, dim, flag, type Values } from '../command.ts';

export const workspaceFlag = flag.text('workspace', 'The project. Default: the current folder', { placeholder: 'DIR' });
export const suiteFlag = flag.text('suite', 'Held-out tests, which only the check can see', { placeholder: 'DIR' });
export const readFlag = flag.text('read', 'One more path that is readable in the fence', {
  repeated: true,
  placeholder: 'PATH',
});
export const noFenceFlag = flag.toggle('no-fence', 'Runs with the network and your files in reach');

/** The flags of every command that gates an agent. */
export const gateFlags = {
  workspace: workspaceFlag,
  check: flag.text('check', 'The command that must pass. Default: detected', { placeholder: 'CMD' }),
  suite: suiteFlag,
  protect: flag.text('protect', 'More files that must not change', { repeated: true, placeholder: 'GLOB' }),
  allowChange: flag.text('allow-change', 'Protected files that may change', { repeated: true, placeholder: 'GLOB' }),
  upstream: flag.text('upstream', "The model's server. Default: the usual variables", { placeholder: 'URL' }),
  model: flag.text('model', 'The model that the agent is told to use', { placeholder: 'NAME' }),
  attempts: flag.integer('attempts', 'Tries, each from a fresh copy', {
    default: 1,
    min: 1,
    max: 100,
    placeholder: 'N',
  }),
  timeout: flag.text('timeout', "The agent's time in all, such as 90s or 10m. Default: 1h", { placeholder: 'TIME' }),
  checkTimeout: flag.text('check-timeout', 'The time for each run of the check. Default: 15m', { placeholder: 'TIME' }),
  maxRequests: flag.integer('max-requests', 'Model calls in all', { min: 1, placeholder: 'N' }),
  maxTokens: flag.integer('max-tokens', 'Input and output tokens in all', { min: 1, placeholder: 'N' }),
  allowHost: flag.text('allow-host', 'A host that the agent may reach by a logged tunnel', {
    repeated: true,
    placeholder: 'HOST',
  }),
  read: readFlag,
  noFence: noFenceFlag,
  requireLevel: flag.text('require-level', "Delivers nothing below this level: A, B or B'", { placeholder: 'LEVEL' }),
};

const UNIT_MS: Record<string, number> = { ms: 1, '': 1000, s: 1000, sec: 1000, m: 60_000, min: 60_000, h: 3_600_000 };
/** Just under what a timer can hold. */
const MAX_DURATION_MS = 500 * 3_600_000;

export function durationMs(text: string | undefined, name: string): number | undefined {
  if (text === undefined) return undefined;
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(ms|s|sec|m|min|h)?$/.exec(text.trim().toLowerCase()) ?? [];
  const milliseconds = Number(amount) * UNIT_MS[unit]!;
  if (milliseconds > 0 && milliseconds <= MAX_DURATION_MS) return milliseconds;
  throw new VacantError(
    'bad_usage',
    `--${name} takes a time above 0 and up to 500h, such as 90s, 10m or 2h, not "${text}".`,
    'usage',
  );
}

function requiredLevel(text: string | undefined): GateOptions['requireLevel'] {
  const level = LEVELS.find((known) => known === text?.toUpperCase().replace(/[’′]/, "'"));
  if (level !== undefined || text === undefined) return level;
  throw new VacantError('bad_usage', `--require-level takes A, B, B' or C, not "${text}".`, 'usage');
}

function checkFor(given: string | undefined, workspace: string, { note }: Context): string {
  const check = given ?? detectCheck(workspace);
  if (!check?.trim()) {
    const cause = given === undefined ? `No test command was found in ${workspace}` : '--check is empty';
    throw new VacantError('no_check', `${cause}. Name one, as in --check "npm test".`, 'usage');
  }
  if (given === undefined) note([dim('vacant:'), ` The check is "${check}". --check names another.`]);
  return check;
}

/** All but the agent, its prompt and its upstreams. */
export function gateOptionsFrom(
  values: Values<typeof gateFlags>,
  context: Context,
  { unchecked = false } = {},
): Omit<GateOptions, 'agent' | 'upstreams'> {
  const { suite, protect, allowChange, model, attempts, maxRequests, maxTokens, read } = values;
  const workspace = realFolder(values.workspace ?? '.', '--workspace');
  return {
    ...{ workspace, suite, protect, allowChange, model, attempts, maxRequests, maxTokens, read },
    home: homePath(process.env),
    env: process.env,
    timeoutMs: durationMs(values.timeout, 'timeout'),
    checkTimeoutMs: durationMs(values.checkTimeout, 'check-timeout'),
    requireLevel: requiredLevel(values.requireLevel),
    check: unchecked ? null : checkFor(values.check, workspace, context),
    allowHosts: values.allowHost,
    fence: values.noFence ? 'none' : undefined,
    signal: context.stopSignal(),
    onNote: (message) => context.note([dim('vacant:'), ` ${message}`]),
    onOutput: (line) => context.note(stripVTControlCharacters(line)),
  };
}
