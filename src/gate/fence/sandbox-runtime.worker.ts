import { readFileSync, writeFileSync, writeSync } from 'node:fs';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import type { SandboxJob } from './sandbox-runtime.ts';

// A process that hosts the library for one launch. It writes out the sandboxed command, and keeps the library's
// bridges up until it is killed with the rest of the launch.

const { script, port, terminal, filesystem }: SandboxJob = JSON.parse(readFileSync(process.argv[2]!, 'utf8'));

await SandboxManager.initialize({
  // With no port of ours, the library's own proxy refuses every host.
  network: { allowedDomains: [], deniedDomains: [], httpProxyPort: port, socksProxyPort: port },
  filesystem,
  allowPty: terminal,
});
writeFileSync(process.argv[3]!, await SandboxManager.wrapWithSandbox(script));
writeSync(1, 'ready\n');
setInterval(() => {}, 2 ** 30);
