import { join } from 'node:path';
import { homeOf } from '../fence/paths.ts';
import type { CodingAgent } from './coding-agent.ts';
import { commandHookReader, commandHooks, type HookEvents } from './command-hooks.ts';
import { readSettings, readUserFile, textAt } from './user-settings.ts';

export const CLAUDE_EVENTS: HookEvents = {
  SessionStart: 'session_start',
  UserPromptSubmit: 'prompt',
  SubagentStart: 'prompt',
  PreToolUse: 'tool',
};

/** Titles and suggestions are model calls that fire no hook. */
const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_DISABLE_TERMINAL_TITLE: '1',
  CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
};

export const claude: CodingAgent = {
  name: 'claude',
  title: 'Claude Code',
  npmPackage: '@anthropic-ai/claude-code',
  speaks: ['anthropic'],
  settingsFolder: (env) => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'),
  subscription(env) {
    const state = readSettings(join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json'));
    return env.CLAUDE_CODE_OAUTH_TOKEN || textAt(state, 'oauthAccount', 'accountUuid') ? 'Claude' : undefined;
  },

  wire({ mode, words, env, model, proxy, settings, workspace, fenced, resumed, hookCommand }) {
    const folder = claude.settingsFolder(env);
    const own = readSettings(join(folder, 'settings.json'));
    // These go on the command line, where the project's own settings cannot override them.
    const binding = {
      disableAllHooks: false,
      hooks: commandHooks(CLAUDE_EVENTS, hookCommand),
      env: { ANTHROPIC_BASE_URL: proxy.url, ...QUIET },
      permissions: { deny: ['WebSearch'] },
    };
    const preferences = {
      model: env.ANTHROPIC_MODEL || textAt(own, 'model') || textAt(own, 'env', 'ANTHROPIC_MODEL'),
      effortLevel: textAt(own, 'effortLevel'),
      language: textAt(own, 'language'),
    };
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [proxy.token.slice(-20)], rejected: [] },
      ...(fenced && { projects: { [workspace]: { hasTrustDialogAccepted: true } } }),
    };
    const lead = {
      task: ['-p', '--permission-mode', 'acceptEdits', ...(fenced ? ['--allowedTools=Bash'] : [])],
      interactive: resumed ? ['--continue'] : [],
      as_typed: [],
    }[mode];
    return {
      arguments: ['--settings', join(settings, 'vacant.json'), ...lead, ...words],
      env: { CLAUDE_CONFIG_DIR: settings, ...QUIET, ...(model && { ANTHROPIC_MODEL: model }) },
      files: {
        'vacant.json': JSON.stringify(binding),
        'settings.json': JSON.stringify(preferences),
        '.claude.json': JSON.stringify(state),
        'CLAUDE.md': readUserFile(join(folder, 'CLAUDE.md')),
      },
    };
  },

  shellCall: (command) => ({ name: 'Bash', arguments: { command } }),
  readHook: commandHookReader(CLAUDE_EVENTS),
};
