import { accessSync, constants } from 'node:fs';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from '../../net/listen-on-loopback.ts';
import { PROBE_PATH } from '../../net/proxy/own-paths.ts';
import type { Fence, FenceProbe, Launch, Outlet } from './fence.ts';
import { spellings } from './paths.ts';

export interface ProbeOptions extends Pick<Launch, 'workspace' | 'mounts' | 'signal'> {
  outlet: Outlet;
  /** The signing key. It must exist, or failing to read it would prove nothing. */
  keyPath: string;
}

const TIME_LIMIT_MS = 60_000;

/** Runs inside. It opens the key without reading it, and connects to the two ports alone. */
const PROBE = `
const [proxyPort, decoyPort, ...keyPaths] = process.argv.slice(1);
const talk = (port, words) => new Promise((resolve) => {
  const socket = require('net').connect(+port, '127.0.0.1', () => socket.write(words));
  socket.on('data', (data) => resolve(String(data))).on('error', () => {}).on('close', () => resolve(''));
});
const fs = require('fs');
const opens = (path) => { try { return fs.fstatSync(fs.openSync(path)).size > 0; } catch { return false; } };
const ask = 'GET ${PROBE_PATH} HTTP/1.1\\r\\nhost: 127.0.0.1\\r\\n\\r\\n';
Promise.all([talk(proxyPort, ask), talk(decoyPort, '.')]).then(([proxy]) => {
  fs.writeSync(1, JSON.stringify({ proxy: proxy.startsWith('HTTP/1.1 204'), key: keyPaths.some(opens) }));
  process.exit();
});`;

/** Tries the fence from inside, with the mounts that the agent will have. */
export async function probeFence(fence: Fence, { keyPath, signal, ...place }: ProbeOptions): Promise<FenceProbe> {
  accessSync(keyPath, constants.R_OK);
  let decoyReached = false;
  const decoy = createServer((connection) => {
    decoyReached = true;
    connection.destroy();
  });
  const ports = [place.outlet.port, await listenOnLoopback(decoy)].map(String);
  const limit = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    const { stdout, stderr, ended } = await fence.launch({
      workspace: place.workspace,
      mounts: place.mounts,
      outlet: place.outlet,
      command: [process.execPath, '-e', PROBE, ...ports, ...spellings(keyPath)],
      signal: signal ? AbortSignal.any([signal, limit]) : limit,
    });
    const [report, complaint, { code }] = await Promise.all([text(stdout), text(stderr), ended]);
    if (code !== 0 || !report) {
      const fault = `The probe did not run inside the fence: ${complaint.trim() || `exit ${code}`}`;
      return { holds: false, proxy_reachable: null, decoy_unreachable: null, key_unreadable: null, fault };
    }
    const { proxy, key } = JSON.parse(report);
    const faults = [
      !proxy && 'the proxy cannot be reached',
      decoyReached && 'a listener outside can be reached',
      key && 'the signing key can be read',
    ].filter(Boolean);
    return {
      holds: faults.length === 0,
      proxy_reachable: proxy,
      decoy_unreachable: !decoyReached,
      key_unreadable: !key,
      fault: faults.length === 0 ? null : `From inside the fence, ${faults.join(' and ')}.`,
    };
  } finally {
    decoy.close();
  }
}
