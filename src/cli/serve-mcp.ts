import { delegateTool } from '../gate/delegate/delegate-tool.ts';
import type { Site } from '../net/actions/site.ts';
import type { HostedVacant, HostOptions } from '../net/host-vacant.ts';
import { outsideHostnames } from '../net/mcp/hostnames.ts';
import { type McpEndpoint, mcpOverHttp } from '../net/mcp/http.ts';
import { mcpOverStdio } from '../net/mcp/stdio.ts';
import type { McpTool } from '../net/mcp/tool.ts';
import { vacantServers } from '../net/mcp/vacant-server.ts';
import { vacantTools } from '../net/mcp/vacant-tools.ts';

export interface McpSetting {
  site: Site;
  hosted: HostedVacant;
  hosting: HostOptions;
}

export interface McpReach {
  host: string;
  publicUrl?: string;
  token?: string;
}

/** Every tool beside the vacant's capabilities. One that needs more than `net` may import is added here. */
function toolsOf({ site, hosted }: McpSetting): McpTool[] {
  return [...vacantTools(site, hosted), delegateTool(site.home, process.env)];
}

function serversOf(setting: McpSetting): ReturnType<typeof vacantServers> {
  const { substrate, onError = () => {} } = setting.hosting;
  return vacantServers(setting.hosted, { substrate: substrate.name, tools: toolsOf(setting), onError });
}

export function mcpEndpoint(setting: McpSetting, { host, publicUrl, token }: McpReach): McpEndpoint {
  return mcpOverHttp(serversOf(setting), { token, hostnames: outsideHostnames(host, publicUrl) });
}

export function serveMcpOnStdio(setting: McpSetting, signal: AbortSignal): Promise<void> {
  const { onError = () => {} } = setting.hosting;
  return mcpOverStdio(serversOf(setting), { input: process.stdin, output: process.stdout, signal, onError });
}
