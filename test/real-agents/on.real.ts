import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codingAgentNamed } from '../../src/gate/agents/coding-agents.ts';
import { CHECK, FIX, snapshot } from '../gate/project.ts';
import { openTerminal } from '../gate/terminal.ts';
import { vacantCommand } from '../support/index.ts';
import { makeScene } from './scene.ts';

/** The agent's own terminal is the fence's first. */
const SIZE = 'stty size < /dev/pts/0';

test.each([
  { name: 'pi', level: 'A', ready: /scripted/, leave: '/quit', words: [] },
  {
    name: 'claude',
    level: 'A',
    ready: /accept edits on/,
    leave: '/exit',
    words: ['--allowedTools=Bash', '--permission-mode=acceptEdits'],
  },
  // It asks the model for the conversation's title, and no hook reports that.
  { name: 'codex', level: 'B', ready: /scripted.* · /, leave: '/quit', words: [] },
  { name: 'opencode', level: 'A', ready: /Ask anything/, leave: '/exit', words: [] },
  { name: 'gemini', level: 'A', ready: /Type your message/, leave: '/quit', words: ['--yolo'] },
])(
  '$name is chosen, typed to, resized, interrupted, left and gone back into',
  async ({ name, level, ready, leave, words }) => {
    const scene = makeScene();
    const before = snapshot(scene.home);
    const commands = [`echo 43 > answer; ${SIZE} > size`, FIX];
    const model = await scene.serve(({ prompts, results }) => {
      if (prompts.at(-1)?.includes('task title')) return 'A title';
      const round = prompts.some((prompt) => prompt.includes('Try once more')) ? 1 : 0;
      return results.length > 0
        ? `Finished round ${round + 1}.`
        : { calls: [codingAgentNamed(name).shellCall(commands[round])] };
    });
    const on = ['on', ...CHECK, '--upstream', model.url, '--model', 'scripted', '--', ...words];
    const terminal = openTerminal(vacantCommand(on), scene.options(scene.env));
    async function say(text: string, reply: string) {
      terminal.type(text);
      await terminal.see(text);
      // An Enter that follows other keys closely is taken for part of a paste.
      const enter = () => {
        const screen = terminal.screen();
        if (!screen.includes(reply)) terminal.press('Enter');
        return screen;
      };
      await expect.poll(enter, { timeout: 60_000, interval: 1000 }).toContain(reply);
    }

    await terminal.see(/channel not measured; check requests_seen after the run[\s\S]*Which agent\?/);
    terminal.answer(name);
    await terminal.see(ready);
    terminal.resize(100, 30);
    terminal.type('half a thought');
    await terminal.see('half a thought');
    terminal.press('C-c');
    await expect.poll(terminal.screen, { timeout: 30_000 }).not.toContain('half a thought');
    await say('Fix the answer', 'Finished round 1.');
    await say(leave, '[k]eep it as a patch?');
    expect(terminal.screen()).toMatch(/\+43[\s\S]*Refused\. The check failed/);
    expect(readFileSync(join(scene.root, 'answer'), 'utf8')).toBe('41\n');

    terminal.answer('b');
    await terminal.see(/(?:^(?![\s\S]*as a patch\?)|as a patch\? b)[\s\S]*Finished round 1\./);
    await say('Try once more', 'Finished round 2.');
    await say(leave, 'exit=');
    expect(terminal.screen()).toMatch(/\+42[\s\S]*Delivered\.[\s\S]*exit=0/);
    expect(terminal.screen()).toContain(`Level ${level}`);
    expect(readFileSync(join(scene.root, 'size'), 'utf8')).toBe('30 100\n');
    expect(JSON.stringify(model.requests.at(-1)!.body)).toContain('Fix the answer');
    expect(snapshot(scene.home)).toBe(before);
  },
);
