import { createRequire } from 'node:module';
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  fromJsonSchema,
  type Implementation,
  type InputRequiredResult,
  McpServer,
} from '@modelcontextprotocol/server';
import { VacantError } from '../../log/vacant-error.ts';
import type { HostedVacant } from '../host-vacant.ts';
import { CallTools, type Client, jsonResult, type ServedTool } from './call-tools.ts';
import type { Access, McpTool } from './tool.ts';

export interface VacantServerOptions {
  /** The name of the substrate that the vacant is hosted on. */
  substrate: string;
  tools?: readonly McpTool[];
  /** Hears of faults that are not the client's. */
  onError: (error: unknown) => void;
}

/** Makes the SDK's servers for one vacant. A request or a session gets its own, and all share the vacant's tickets. */
export function vacantServers(hosted: HostedVacant, options: VacantServerOptions): (access: Access) => McpServer {
  const { substrate, tools = [], onError } = options;
  const { name, id } = hosted.identity;
  const { version } = createRequire(import.meta.url)('vacant-network/package.json');
  const instructions = `${name} (${id}) is a vacant: an agent that signs each of its answers into a logbook.`;
  const given = tools.map(servedTool);
  const served = [...new CallTools(hosted, substrate).tools(given.map((tool) => tool.name)), ...given];
  // Compiled once, since the current revision has a new server for every request.
  const schemas = served.map(({ properties, required = [] }) =>
    fromJsonSchema({ type: 'object', properties, required: [...required], additionalProperties: false }),
  );

  return (access) => {
    const server = new McpServer(
      { name: `vacant-${name}`, version },
      { instructions, capabilities: { tools: { listChanged: false } } },
    );
    for (const [index, tool] of served.entries()) {
      if (tool.needs !== undefined && !access[tool.needs]) continue;
      const config = { description: tool.description, inputSchema: schemas[index]!, annotations: tool.annotations };
      server.registerTool(
        tool.name,
        config,
        async (input, { mcpReq }): Promise<CallToolResult | InputRequiredResult> => {
          // A 2025 client introduced itself once, and a later one does so in each request.
          const envelope = (mcpReq.envelope ?? {}) as Record<string, unknown>;
          const info = (envelope[CLIENT_INFO_META_KEY] ?? server.server.getClientVersion()) as
            | Implementation
            | undefined;
          const offers = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
          const samples = (offers as ClientCapabilities | undefined)?.sampling !== undefined;
          const client: Client = { ...access, name: info?.name ?? '', samples, request: mcpReq };
          try {
            return await tool.run(input as never, client);
          } catch (error) {
            return failure(error, access, onError);
          }
        },
      );
    }
    return server;
  };
}

function servedTool({ access, readOnly = false, run, ...tool }: McpTool): ServedTool {
  return {
    ...tool,
    needs: access === 'anyone' ? undefined : 'trusted',
    annotations: { readOnlyHint: readOnly },
    run: async (input, { name, request }) => jsonResult(await run(input, { client: name, signal: request.signal })),
  };
}

function failure(error: unknown, { trusted }: Access, onError: (error: unknown) => void): CallToolResult {
  const told = error instanceof VacantError && (trusted || isCallersFault(error));
  if (!told) onError(error);
  const text = told ? `${error.code}: ${error.message}` : 'internal: The vacant failed. Its owner can see why.';
  return { isError: true, content: [{ type: 'text', text }] };
}

/** The other faults are those of the server's own files, and their messages name its paths. */
function isCallersFault({ code, cause }: VacantError): boolean {
  return cause === undefined && !/^log_|^damaged_/.test(code);
}
