import { join } from 'node:path';
import { homeOf } from '../fence/paths.ts';
import { readDocumentedHook } from '../hooks/agent-event.ts';
import { chooseModel } from './choose-model.ts';
import type { CodingAgent } from './coding-agent.ts';
import { postSource } from './post-source.ts';
import { browserLogins, readSettings, readUserFile, textAt } from './user-settings.ts';

const APIS = { openai: 'openai-completions', anthropic: 'anthropic-messages', gemini: 'google-generative-ai' };
const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md', 'SYSTEM.md', 'APPEND_SYSTEM.md'];

/** `post` is source that defines `post(event)`. The events are those of the documented hook protocol. */
export function piExtension(post: string): string {
  return `${post}
export default function (pi) {
  pi.on('session_start', async () => { await post({ event: 'session_start' }); });
  pi.on('input', async () => { await post({ event: 'prompt' }); });
  pi.on('tool_call', async ({ toolCallId, toolName, input }) => {
    await post({ event: 'tool', id: toolCallId.split('|')[0], name: toolName, arguments: input });
  });
}
`;
}

export const pi: CodingAgent = {
  name: 'pi',
  title: 'pi',
  npmPackage: '@earendil-works/pi-coding-agent',
  speaks: ['openai', 'anthropic', 'gemini'],
  settingsFolder: (env) => env.PI_CODING_AGENT_DIR || join(homeOf(env), '.pi/agent'),
  subscription: (env) => browserLogins(join(pi.settingsFolder(env), 'auth.json')),

  wire(occasion) {
    const { mode, words, env, proxy, settings, resumed } = occasion;
    const folder = pi.settingsFolder(env);
    const { provider, model, baseUrl } = chooseModel(pi.title, occasion, () => {
      const own = readSettings(join(folder, 'settings.json'));
      return { provider: textAt(own, 'defaultProvider'), model: textAt(own, 'defaultModel') };
    });
    const vacant = {
      // Anthropic's client adds the version itself.
      baseUrl: provider === 'anthropic' ? proxy.url : baseUrl,
      api: APIS[provider],
      apiKey: proxy.token,
      models: [{ id: model }],
    };
    const lead = { task: ['-p'], interactive: resumed ? ['--continue'] : [], as_typed: [] }[mode];
    const extension = ['--no-extensions', '-e', join(settings, 'vacant.js')];
    return {
      arguments: ['--provider', 'vacant', '--model', model, ...extension, ...lead, ...words],
      env: { PI_CODING_AGENT_DIR: settings, PI_OFFLINE: '1' },
      files: {
        'models.json': JSON.stringify({ providers: { vacant } }),
        'vacant.js': piExtension(postSource(proxy.env.VACANT_HOOK_URL!)),
        ...Object.fromEntries(INSTRUCTIONS.map((name) => [name, readUserFile(join(folder, name))])),
      },
    };
  },

  shellCall: (command) => ({ name: 'bash', arguments: { command } }),
  readHook: readDocumentedHook,
};
