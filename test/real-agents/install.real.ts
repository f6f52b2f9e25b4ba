import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIX, writeFiles } from '../gate/project.ts';
import { run } from '../support/index.ts';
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

test.each(AGENTS)('%s is recorded between install and uninstall', { timeout: 180_000 }, async (name) => {
  const { vacant, serveShell, options, env, home } = makeScene();
  const { url } = await serveShell(name, FIX);
  const [files, words] = users(url)[name];
  writeFiles(home, files);
  expect((await vacant(['install', name])).code).toBe(0);
  const ran = await run(
    [name, ...words.split(' ')],
    options({
      ...env,
      ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy' },
      ...{ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', PI_OFFLINE: '1', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      ...{ OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true', PWD: options().cwd },
    }),
  );
  const shown = await vacant(['show', 'last']);
  expect(shown.code, ran.stdout + ran.stderr + shown.stderr).toBe(0);
  expect(shown.json()).toMatchObject({ agent: name, level: "B'", channel: 'install', files_changed: 1 });
  expect((await vacant(['verify', shown.json().receipt])).json().ok).toBe(true);
  expect((await vacant(['uninstall', name])).code).toBe(0);
  for (const [path, text] of Object.entries(files)) expect(readFileSync(join(home, path), 'utf8')).toBe(text);
});
