import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { homeOf } from '../fence/paths.ts';
import type { CodingAgent } from './coding-agent.ts';
import { commandHookReader, commandHooks, type HookEvents } from './command-hooks.ts';
import { readSettings, readUserFile, textAt } from './user-settings.ts';

export const GEMINI_EVENTS: HookEvents = { SessionStart: 'session_start', BeforeAgent: 'prompt', BeforeTool: 'tool' };

/** Both run at the upstream, out of the fence's sight. */
const NO_WEB = { rule: [{ toolName: ['google_web_search', 'web_fetch'], decision: 'deny', priority: 999 }] };

export const gemini: CodingAgent = {
  name: 'gemini',
  title: 'Gemini CLI',
  npmPackage: '@google/gemini-cli',
  speaks: ['gemini'],
  settingsFolder: (env) => join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini'),
  subscription(env) {
    const own = readSettings(join(gemini.settingsFolder(env), 'settings.json'));
    return textAt(own, 'security', 'auth', 'selectedType') === 'oauth-personal' ? 'Google' : undefined;
  },

  wire({ mode, words, env, model, settings, fenced, resumed, hookCommand }) {
    const folder = gemini.settingsFolder(env);
    const name = model || env.GEMINI_MODEL || textAt(readSettings(join(folder, 'settings.json')), 'model', 'name');
    const config = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name },
      hooks: commandHooks(GEMINI_EVENTS, hookCommand),
    };
    const lead = {
      task: ['--approval-mode', fenced ? 'yolo' : 'auto_edit'],
      interactive: resumed ? ['--resume', 'latest'] : [],
      as_typed: [],
    }[mode];
    return {
      arguments: [...lead, ...words],
      // In a folder that it does not trust it runs no hook.
      env: { GEMINI_CLI_HOME: settings, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      files: {
        '.gemini/settings.json': JSON.stringify(config),
        '.gemini/policies/vacant.toml': stringify(NO_WEB),
        '.gemini/GEMINI.md': readUserFile(join(folder, 'GEMINI.md')),
      },
    };
  },

  shellCall: (command) => ({ name: 'run_shell_command', arguments: { command } }),
  readHook: commandHookReader(GEMINI_EVENTS),
};
