import { expect, test } from 'vitest';
import { requireTool, run, temporaryFolder, vacantCommand } from '../../support/index.ts';
import { makeAlice, STDIO, serve } from './alice.ts';

test.each(['HTTP', 'stdio'])("the Inspector lists alice's capabilities and calls one over %s", async (transport) => {
  const inspector = requireTool('mcp-inspector');
  const alice = await makeAlice();
  const target =
    transport === 'HTTP'
      ? [(await serve(alice.env)).href]
      : [...vacantCommand(STDIO), '--', '-e', `VACANT_HOME=${alice.home}`];
  const env = { HOME: temporaryFolder(), MCP_INSPECTOR_SECRET_STORE: 'memory' };
  const inspect = async (...args) => (await run([inspector, '--cli', ...target, '--method', ...args], { env })).json();
  expect((await inspect('tools/list')).tools[0].name).toBe('capability_echo');
  const called = await inspect('tools/call', '--tool-name', 'capability_echo', '--tool-arg', 'text=hello');
  expect(called.content[0].text).toBe('hello');
  expect(alice.answers()).toEqual([called.structuredContent.answer]);
});

test('the conformance scenarios pass', async () => {
  const conformance = requireTool('conformance');
  const url = await serve((await makeAlice()).env);
  const scenarios = [
    'server-initialize',
    'ping',
    'tools-list',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
  ];
  for (const scenario of scenarios) {
    const { code, stdout } = await run([conformance, 'server', '--url', url.href, '--scenario', scenario]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/)]);
  }
});
