/** What `vacant install` adds to each agent's settings. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../net/proxy/providers.ts';
import type { CodingAgent, CodingAgentName } from '../agents/coding-agent.ts';
import { homeOf } from '../fence/paths.ts';
import type { Edit } from './edit.ts';
import { HOOK_TIMEOUT_MS, hookCommand, type Phase, reportSource, scriptPath } from './hook-script.ts';

export interface Site {
  home: string;
  env: Environment;
  /** The command that starts this program. */
  vacant: readonly string[];
}

export interface Setting {
  env: Environment;
  /** The agent's settings folder. */
  folder: string;
  script: string;
  server: { command: string; args: string[]; env: Record<string, string> };
  proxy?: { url: string; token: string };
}

/** Edits by file. */
export type Recipe = Record<string, Edit[]>;

const SECONDS = HOOK_TIMEOUT_MS / 1000;
const EVENTS: Record<string, Phase> = { UserPromptSubmit: 'start', PreToolUse: 'tool', Stop: 'end' };
const MODEL_VARIABLES = ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'];

const set = (path: string, value: unknown): Edit => ({ path: path.split('.'), value });
const lines = (value: string): Edit[] => [{ path: [], value }];

function hooks(events: Record<string, Phase>, script: string, timeout: number): Edit[] {
  return Object.entries(events).map(([name, phase]) => ({
    ...set(`hooks.${name}`, { hooks: [{ type: 'command', command: hookCommand(script, phase), timeout }] }),
    append: true,
  }));
}

const OPENCODE_PLUGIN = `export const Vacant = async ({ directory: cwd }) => ({
  'chat.message': async ({ sessionID }) => report('start', { session_id: sessionID, cwd }),
  'tool.execute.before': async ({ sessionID, callID, tool }, { args }) =>
    report('tool', { session_id: sessionID, tool_use_id: callID, tool_name: tool, tool_input: args }),
  event: async ({ event }) => {
    if (event.type === 'session.idle') report('end', { session_id: event.properties.sessionID });
  },
});
`;

const PI_EXTENSION = `export default function (pi) {
  const session_id = crypto.randomUUID();
  pi.on('before_agent_start', () => report('start', { session_id, cwd: process.cwd() }));
  pi.on('tool_call', ({ toolCallId, toolName, input }) =>
    report('tool', { session_id, tool_use_id: toolCallId, tool_name: toolName, tool_input: input }));
  pi.on('agent_end', () => report('end', { session_id }));
}
`;

const RECIPES: Record<CodingAgentName, (setting: Setting) => Recipe> = {
  codex: ({ folder, script, server: { env, ...server }, proxy }) => ({
    [join(folder, 'hooks.json')]: hooks(EVENTS, script, SECONDS),
    [join(folder, 'config.toml')]: [
      set('mcp_servers.vacant', { ...server, env_vars: MODEL_VARIABLES }),
      set('mcp_servers.vacant.env', env),
      ...(proxy
        ? [
            set('model_provider', 'vacant'),
            set('model_providers.vacant', { name: 'Vacant', base_url: `${proxy.url}/v1`, wire_api: 'responses' }),
            set('model_providers.vacant.http_headers', { Authorization: `Bearer ${proxy.token}` }),
          ]
        : []),
    ],
  }),

  claude: ({ env, folder, script, server, proxy }) => ({
    [join(folder, 'settings.json')]: [
      ...hooks(EVENTS, script, SECONDS),
      ...(proxy ? [set('env.ANTHROPIC_BASE_URL', proxy.url), set('env.ANTHROPIC_AUTH_TOKEN', proxy.token)] : []),
    ],
    [join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json')]: [
      set('mcpServers.vacant', { type: 'stdio', ...server }),
    ],
  }),

  opencode: ({ folder, script, server: { command, args, env }, proxy }) => ({
    [join(folder, 'plugins/vacant.js')]: lines(reportSource(script) + OPENCODE_PLUGIN),
    [join(folder, existsSync(join(folder, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json')]: [
      set('mcp.vacant', { type: 'local', command: [command, ...args], environment: env }),
      ...(proxy ? ['openai', 'anthropic'] : []).flatMap((name) => [
        set(`provider.${name}.options.baseURL`, `${proxy!.url}/v1`),
        set(`provider.${name}.options.apiKey`, proxy!.token),
      ]),
    ],
  }),

  // It has no MCP client.
  pi: ({ folder, script, proxy }) => ({
    [join(folder, 'extensions/vacant.js')]: lines(reportSource(script) + PI_EXTENSION),
    ...(proxy && {
      [join(folder, 'models.json')]: Object.entries({ openai: '/v1', anthropic: '' }).flatMap(([name, path]) => [
        set(`providers.${name}.baseUrl`, proxy.url + path),
        set(`providers.${name}.apiKey`, proxy.token),
      ]),
    }),
  }),

  gemini: ({ folder, script, server, proxy }) => ({
    [join(folder, 'settings.json')]: [
      ...hooks({ BeforeAgent: 'start', BeforeTool: 'tool', AfterAgent: 'end' }, script, HOOK_TIMEOUT_MS),
      set('mcpServers.vacant', server),
      ...(proxy ? [set('security.auth.selectedType', 'gemini-api-key')] : []),
    ],
    ...(proxy && {
      [join(folder, '.env')]: lines(`\nGOOGLE_GEMINI_BASE_URL=${proxy.url}\nGEMINI_API_KEY=${proxy.token}\n`),
    }),
  }),
};

export const serverName = ({ name }: CodingAgent): string => `${name}-mcp`;

export function recipeFor(agent: CodingAgent, { home, env, vacant }: Site, proxy?: Setting['proxy']): Recipe {
  const args = [...vacant.slice(1), 'serve', '--mcp', '--stdio', '--quiet', '--name', serverName(agent)];
  const server = { command: vacant[0]!, args, env: { VACANT_HOME: home } };
  const [folder, script] = [agent.settingsFolder(env), scriptPath(home, agent.name)];
  return RECIPES[agent.name]({ env, folder, script, server, proxy });
}
