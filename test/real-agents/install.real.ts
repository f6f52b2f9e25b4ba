import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIX, writeFiles } from '../gate/project.ts';
import { run, start, vacantCommand } from '../support/index.ts';
import { AGENTS, makeScene } from './scene.ts';

/** A user's own settings, and how that user starts the agent. */
const users = (url: string): Record<string, [files: Record<string, string>, words: string]> => ({
  codex: [
    {
      '.codex/config.toml': `# mine\nmodel = "m"\nmodel_provider = "own"\n[features]\nplugins = false\n[model_providers.own]\nname = "own"\nbase_url = "${url}/v1"\n`,
    },
    '--dangerously-bypass-hook-trust exec --skip-git-repo-check -s danger-full-access Fix',
  ],
  claude: [
    { '.claude/settings.json': '{ "model": "m" }\n' },
    '-p Fix --permission-mode acceptEdits --allowedTools Bash',
  ],
  opencode: [
    {
      '.config/opencode/opencode.jsonc': `// mine\n${JSON.stringify({ $schema: 'https://opencode.ai/config.json', provider: { own: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1`, apiKey: 'dummy' }, models: { m: {} } } } })}`,
    },
    'run --auto --title t -m own/m Fix',
  ],
  pi: [
    {
      '.pi/agent/models.json': JSON.stringify({
        providers: { own: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'm' }] } },
      }),
    },
    '--provider own --model m -p Fix',
  ],
  gemini: [
    {
      '.gemini/settings.json':
        '{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}',
    },
    '--skip-trust --yolo -m m -p Fix',
  ],
});

const OFFLINE = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  PI_OFFLINE: '1',
  GEMINI_CLI_TRUST_WORKSPACE: 'true',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  npm_config_offline: 'true',
};

test.each(AGENTS)('%s is recorded between install and uninstall', { timeout: 180_000 }, async (name) => {
  const { vacant, serveShell, options, env, home } = makeScene();
  const { url, requests } = await serveShell(name, FIX);
  const [files, words] = users(url)[name];
  writeFiles(home, files);
  expect((await vacant(['install', name])).code).toBe(0);
  const ran = await run(
    [name, ...words.split(' ')],
    options({
      ...env,
      ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy' },
      ...OFFLINE,
      PWD: options().cwd,
    }),
  );
  const shown = await vacant(['show', 'last']);
  expect(shown.code, ran.stdout + ran.stderr + shown.stderr).toBe(0);
  expect(shown.json()).toMatchObject({ agent: name, level: "B'", channel: 'install', files_changed: 1 });
  expect((await vacant(['verify', shown.json().receipt])).json().ok).toBe(true);
  if (name !== 'pi')
    expect(JSON.stringify(requests.map(({ body }) => body)).includes('vacant_describe'), 'MCP tool').toBe(true);
  expect((await vacant(['uninstall', name])).code).toBe(0);
  for (const [path, text] of Object.entries(files)) expect(readFileSync(join(home, path), 'utf8')).toBe(text);
});

const ON_A_MAKERS_MODEL: Record<string, string> = {
  opencode: 'run --title t -m openai/gpt-4o Hi',
  pi: '--provider openai --model gpt-4o -p Hi',
};

test.each(AGENTS)('%s reaches its model through the standing proxy', { timeout: 90_000 }, async (name) => {
  const { vacant, serve, options, env, home } = makeScene();
  const model = await serve(() => 'Relayed.');
  const proxy = start(vacantCommand(['proxy', '--port', '0', '--upstream', model.url]), options(env));
  const { url, records } = JSON.parse((await proxy.waitFor(/\{[^}]*\}/))[0]);
  const [files, words] = users(model.url)[name];
  writeFiles(home, files);
  await vacant(['install', name, '--proxy', url]);
  const command = [name, ...(ON_A_MAKERS_MODEL[name] ?? words).split(' ')];
  const ran = await run(command, options({ ...env, ...OFFLINE, PWD: options().cwd }));
  proxy.child.kill();
  await proxy.finished;
  expect(ran.stdout, ran.stderr).toContain('Relayed.');
  expect(readFileSync(records, 'utf8')).toContain('"outcome":"answered"');
});
