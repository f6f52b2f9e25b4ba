import { hash } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '../../store/make-folder.ts';
import type { FoundAgent } from './coding-agents.ts';

/** An empty file for each build of an agent whose calls the proxy has seen. */
function markOf(home: string, { agent, build }: FoundAgent): string {
  return join(home, 'channels', `${agent.name}-${hash('sha256', build).slice(0, 32)}`);
}

export function recordChannel(home: string, found: FoundAgent, sawCalls: boolean): void {
  const mark = markOf(home, found);
  makeFolder(dirname(mark), 0o700);
  if (sawCalls) writeFileSync(mark, '');
  else rmSync(mark, { force: true });
}

export function channelState(home: string, found: FoundAgent): string {
  return existsSync(markOf(home, found))
    ? 'channel verified'
    : 'channel not measured; check requests_seen after the run';
}
