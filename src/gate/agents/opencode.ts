import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Environment } from '../../net/proxy/providers.ts';
import { homeOf } from '../fence/paths.ts';
import { readDocumentedHook } from '../hooks/agent-event.ts';
import { chooseModel } from './choose-model.ts';
import type { CodingAgent } from './coding-agent.ts';
import { postSource } from './post-source.ts';
import { browserLogins, readSettings, readUserFile, textAt } from './user-settings.ts';

const CLIENTS = { openai: '@ai-sdk/openai-compatible', anthropic: '@ai-sdk/anthropic', gemini: '@ai-sdk/google' };

/** `post` is source that defines `post(event)`. The events are those of the documented hook protocol. */
export function opencodePlugin(post: string): string {
  return `${post}
export const Vacant = async () => {
  await post({ event: 'session_start' });
  return {
    'chat.message': () => post({ event: 'prompt' }),
    'tool.execute.before': ({ callID, tool }, { args }) =>
      post({ event: 'tool', id: callID, name: tool, arguments: args }),
  };
};
`;
}

/** The project's choice, the user's, or the one last picked in OpenCode's own menu. */
function ownModel(env: Environment, project: string): { provider?: string; model?: string } {
  const named = [project, opencode.settingsFolder(env)]
    .flatMap((folder) => ['opencode.jsonc', 'opencode.json'].map((name) => join(folder, name)))
    .map((path) => textAt(readSettings(path), 'model'))
    .find((model) => model !== undefined);
  const [, provider, model = named] = /^([^/]+)\/(.+)$/.exec(named ?? '') ?? [];
  if (model !== undefined) return { provider, model };
  const state = readSettings(join(env.XDG_STATE_HOME || join(homeOf(env), '.local/state'), 'opencode/model.json'));
  return { provider: textAt(state, 'recent', '0', 'providerID'), model: textAt(state, 'recent', '0', 'modelID') };
}

export const opencode: CodingAgent = {
  name: 'opencode',
  title: 'OpenCode',
  npmPackage: 'opencode-ai',
  speaks: ['openai', 'anthropic', 'gemini'],
  settingsFolder: (env) => join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'opencode'),
  subscription: (env) =>
    browserLogins(join(env.XDG_DATA_HOME || join(homeOf(env), '.local/share'), 'opencode/auth.json')),

  wire(occasion) {
    const { mode, words, env, proxy, settings, workspace, project, fenced, resumed } = occasion;
    const { provider, model, baseUrl } = chooseModel(opencode.title, occasion, () => ownModel(env, project));
    const rules = ['AGENTS.md', 'CLAUDE.md'].find((name) => readUserFile(join(project, name)) !== undefined);
    const config = {
      model: `vacant/${model}`,
      enabled_providers: ['vacant'],
      provider: {
        vacant: { npm: CLIENTS[provider], options: { baseURL: baseUrl, apiKey: proxy.token }, models: { [model]: {} } },
      },
      // A title is a model call that fires no hook.
      agent: { title: { disable: true } },
      autoupdate: false,
      share: 'disabled',
      plugin: [pathToFileURL(join(settings, 'plugin.mjs')).href],
      // It skips the project's instructions along with its configuration.
      instructions: rules ? [join(workspace, rules)] : [],
    };
    const lead = {
      task: ['run', ...(fenced ? ['--auto'] : [])],
      interactive: resumed ? ['--continue'] : [],
      as_typed: [],
    }[mode];
    return {
      arguments: [...lead, ...words],
      env: {
        XDG_CONFIG_HOME: join(settings, 'config'),
        XDG_DATA_HOME: join(settings, 'data'),
        XDG_STATE_HOME: join(settings, 'state'),
        XDG_CACHE_HOME: join(settings, 'cache'),
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        // It would rewrite the project's opencode.json, which would count as the agent's work.
        OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      },
      files: {
        'plugin.mjs': opencodePlugin(postSource(proxy.env.VACANT_HOOK_URL!)),
        // It installs a package here at start, and offline that takes over a minute to fail.
        'config/opencode/.npmrc': 'offline=true\n',
        'config/opencode/AGENTS.md': readUserFile(join(opencode.settingsFolder(env), 'AGENTS.md')),
      },
    };
  },

  shellCall: (command) => ({ name: 'bash', arguments: { command, description: 'Run a command' } }),
  readHook: readDocumentedHook,
};
