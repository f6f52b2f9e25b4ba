import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { homeOf } from '../fence/paths.ts';
import type { CodingAgent } from './coding-agent.ts';
import { commandHookReader, commandHooks, type HookEvents } from './command-hooks.ts';
import { readSettings, readUserFile, textAt } from './user-settings.ts';

export const CODEX_EVENTS: HookEvents = {
  SessionStart: 'session_start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'tool',
};

const CARRIED = ['model', 'model_reasoning_effort', 'model_verbosity', 'personality', 'developer_instructions'];

const readCommandHook = commandHookReader(CODEX_EVENTS);

export const codex: CodingAgent = {
  name: 'codex',
  title: 'Codex',
  npmPackage: '@openai/codex',
  speaks: ['openai'],
  settingsFolder: (env) => env.CODEX_HOME || join(homeOf(env), '.codex'),
  subscription: (env) =>
    textAt(readSettings(join(codex.settingsFolder(env), 'auth.json')), 'tokens', 'access_token') && 'ChatGPT',

  wire({ mode, words, env, model, proxy, settings, workspace, fenced, resumed, hookCommand }) {
    const folder = codex.settingsFolder(env);
    const own = readSettings(join(folder, 'config.toml'));
    const profile = textAt(own, 'profile') ?? '';
    const carried = CARRIED.map((key) => [key, textAt(own, 'profiles', profile, key) ?? textAt(own, key)]);
    const config = {
      ...Object.fromEntries(carried),
      ...(model && { model }),
      model_provider: 'vacant',
      // Its own sandbox cannot always be built inside the fence, and then every command fails.
      sandbox_mode: fenced ? 'danger-full-access' : 'workspace-write',
      // A search would run at the upstream, out of the fence's sight.
      web_search: 'disabled',
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      // A recap is a model call that fires no hook.
      tui: { auto_recap: false },
      features: { plugins: false },
      model_providers: {
        vacant: { name: 'Vacant', base_url: `${proxy.url}/v1`, env_key: 'OPENAI_API_KEY', wire_api: 'responses' },
      },
      // A trusted project's own hooks run too, which is harmless only in the fence.
      ...(fenced && { projects: { [workspace]: { trust_level: 'trusted' } } }),
    };
    const typed = {
      task: ['exec', '--skip-git-repo-check', ...words, '-'],
      interactive: resumed ? ['resume', '--last', ...words] : words,
      as_typed: words,
    }[mode];
    return {
      arguments: ['--dangerously-bypass-hook-trust', ...typed],
      env: { CODEX_HOME: settings },
      files: {
        'config.toml': stringify(config),
        'hooks.json': JSON.stringify({ hooks: commandHooks(CODEX_EVENTS, hookCommand) }),
        'AGENTS.md': readUserFile(join(folder, 'AGENTS.override.md')) || readUserFile(join(folder, 'AGENTS.md')),
      },
    };
  },

  shellCall: (cmd) => ({ name: 'exec_command', arguments: { cmd } }),

  readHook(hook) {
    const event = readCommandHook(hook);
    // The default models call tools from a script, and each such call gets an id that the model never saw.
    return event?.event === 'tool' && event.id?.startsWith('exec-') ? { ...event, within: 'exec' } : event;
  },
};
