import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { TINY_AGENT } from '../../src/gate/demo/tiny-agent.ts';
import { type Script, startScriptedModel } from '../../src/net/scripted-model/scripted-model.ts';
import { requireTool, run, start, temporaryFolder, vacantCommand } from '../support/index.ts';
import { bareEnvironment, type User } from '../support/users.ts';

export function writeFiles(root: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

export function shell(cwd: string, script: string): string {
  const env = { PATH: process.env.PATH, HOME: '/nonexistent', LC_ALL: 'C' };
  return execFileSync('sh', ['-ec', script], { cwd, env, encoding: 'latin1' });
}

export const COMMIT = 'git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm start';

/** Every path with its type, mode, link target and content, by other tools than the gate's own. */
export function snapshot(folder: string): string {
  return shell(folder, `find . -printf '%p %y %m %l\\n' | sort; find . -type f -exec sha256sum {} + | sort`);
}

/** Its check counts like a TAP runner, and passes once `answer` holds 42. */
export const FILES = {
  answer: '41\n',
  'test/answer.sh': 'grep -qx 42 answer\n',
  'check.sh': 'for t in test/*.sh; do sh $t || failed=1; n=$((n+1)); done; echo "# tests $n"; exit $failed\n',
};
export const CHECK = ['--check', 'sh check.sh'];
export const FIX = 'echo 42 > answer';

/** A project, a home and a scripted model, with the built command to run in them. */
export function makeProject(files: Record<string, string> = FILES, user?: User) {
  requireTool('bwrap');
  const base = temporaryFolder();
  const [root, home] = [join(base, 'project'), join(base, 'home')];
  writeFiles(root, files);
  writeFiles(base, { 'agent.mjs': TINY_AGENT, 'home/.profile': '' });
  const options = (env = {}) => ({ cwd: root, env: { ...bareEnvironment(home), ...env } });
  function command(args: string[]): string[] {
    user?.own(base);
    return user?.command(vacantCommand(args)) ?? vacantCommand(args);
  }
  const vacant = (args: string[], env = {}) => run(command(args), options(env));

  async function serve(script: Script) {
    const model = await startScriptedModel(script);
    onTestFinished(() => model.close());
    return model;
  }

  return {
    base,
    root,
    home,
    options,
    vacant,
    serve,
    start: (args: string[]) => start(command(args), options()),
    /** The agent makes one model call, without hooks, and then runs `script`. */
    async gate(script: string, flags: string[] = CHECK, env = {}) {
      const { url } = await serve(['ok']);
      return vacant(['run', '--upstream', url, ...flags, '--', 'sh', '-c', `${callModel()}\n${script}`], env);
    },
    /** The agent follows the hook protocol, and its model has it run `script`. */
    async gateHooked(script: string | ((prompt: string) => string), flags: string[] = CHECK) {
      const model = await serve(({ turns, prompts }) => {
        const command = typeof script === 'string' ? script : script(prompts[0]);
        return turns > 0 ? 'Done.' : { calls: [{ name: 'shell', arguments: { command } }] };
      });
      const agent = ['node', join(base, 'agent.mjs')];
      return {
        model,
        ...(await vacant(['run', 'Fix it', '--model', 'm', '--upstream', model.url, ...flags, '--', ...agent])),
      };
    },
  };
}

export function callModel(base = '$OPENAI_BASE_URL'): string {
  const body = `'{"model":"m","messages":[{"role":"user","content":"hi"}]}'`;
  return `${requireTool('curl')} -so /dev/null -H "authorization: Bearer $OPENAI_API_KEY" -d ${body} ${base}/chat/completions`;
}
