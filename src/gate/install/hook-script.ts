import { join } from 'node:path';

export type Phase = 'start' | 'tool' | 'end';

/** How long an agent may be kept waiting at the start or the end of a turn. */
export const HOOK_TIMEOUT_MS = 10_000;

export const installFolder = (home: string, agent: string): string => join(home, 'install', agent);

export const scriptPath = (home: string, agent: string): string => join(installFolder(home, agent), 'hook.sh');

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** A tool event is only set aside, so that no tool call waits for Node to start. */
export function hookScript(home: string, agent: string, vacant: readonly string[]): string {
  return `umask 077
cd ${quoted(installFolder(home, agent))} || exit
if [ "$1" = tool ]; then
  mkdir -p events && file=$(mktemp events/XXXXXXXXXX) && cat >"$file" && mv "$file" "$file.json"
else
  VACANT_HOME=${quoted(home)} exec ${vacant.map(quoted).join(' ')} hook ${agent} "$1" 2>last-error.txt
fi
`;
}

/** Silent and successful even once Vacant is gone: an agent obeys what a hook prints, and its exit code. */
export function hookCommand(script: string, phase: Phase): string {
  return `/bin/sh ${quoted(script)} ${phase} >/dev/null 2>&1 || true`;
}

/** The same for a plugin: source that defines `report(phase, event)`. */
export function reportSource(script: string): string {
  return `// Added by \`vacant install\`. \`vacant uninstall\` removes it.
import { spawnSync } from 'node:child_process';
function report(phase, event) {
  try {
    const options = { input: JSON.stringify(event), stdio: ['pipe', 'ignore', 'ignore'], timeout: ${HOOK_TIMEOUT_MS} };
    spawnSync('/bin/sh', [${JSON.stringify(script)}, phase], options);
  } catch {}
}
`;
}
