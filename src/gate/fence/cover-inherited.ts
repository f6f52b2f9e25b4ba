import type { IOType } from 'node:child_process';
import { openSync, readdirSync, readFileSync } from 'node:fs';

type Stdio = (IOType | 'ipc' | number)[];

const CLOSE_ON_EXEC = 0o2000000;

let nothing: number | undefined;

/**
 * Extends `stdio` so that /dev/null replaces each descriptor that Vacant inherited. An open file or socket from the
 * user's shell would pass straight through the fence, and Node closes only the low-numbered ones.
 */
export function coverInherited(stdio: Stdio): Stdio {
  if (process.platform !== 'linux') return stdio;
  const covered = [...stdio];
  for (const descriptor of readdirSync('/proc/self/fd').map(Number)) {
    if (descriptor < stdio.length || !survivesExec(descriptor)) continue;
    nothing ??= openSync('/dev/null', 'r');
    covered[descriptor] = nothing;
  }
  return Array.from(covered, (entry) => entry ?? 'ignore');
}

function survivesExec(descriptor: number): boolean {
  try {
    const [, flags] = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1'))!;
    return (Number.parseInt(flags!, 8) & CLOSE_ON_EXEC) === 0;
  } catch {
    // It has been closed since the listing.
    return false;
  }
}
