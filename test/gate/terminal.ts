import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { requireTool, shellWords, temporaryFolder } from '../support/index.ts';

/** Runs a command in a tmux server of its own. When it ends, the screen shows `exit=CODE`. */
export function openTerminal(command: string[], options: { cwd: string; env: Record<string, string | undefined> }) {
  const server = ['-u', '-f', '/dev/null', '-S', join(temporaryFolder(), 'tmux')];
  const program = requireTool('tmux');
  const tmux = (...args: string[]) => execFileSync(program, [...server, ...args], { ...options, encoding: 'utf8' });
  const script = `${shellWords(command)}; echo "exit=$?"; while read -r _; do :; done`;
  tmux('new-session', '-d', '-x', '120', '-y', '40', '/bin/sh', '-c', script);
  onTestFinished(() => void tmux('kill-server'));
  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-200');
  const see = (text: string | RegExp) => expect.poll(screen, { timeout: 60_000, interval: 200 }).toMatch(text);
  return {
    screen,
    see,
    press: (key: string) => tmux('send-keys', key),
    type: (text: string) => tmux('send-keys', '-l', text),
    answer: (text: string) => tmux('send-keys', text, 'Enter'),
    resize: (columns: number, rows: number) => tmux('resize-window', '-x', `${columns}`, '-y', `${rows}`),
  };
}
