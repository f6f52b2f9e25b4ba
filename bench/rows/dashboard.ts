import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { type Bench, elapsedMs, type Figure, medianOf } from '../frame.ts';

// It reads files beside its own source, so it cannot be bundled.
const { chromium }: typeof import('playwright-core') = createRequire(import.meta.url)('playwright-core');

const CALLS = 300_000;

export default async function* dashboard({ vacant, folder }: Bench): AsyncIterable<Figure> {
  const options = { cwd: folder, env: { ...process.env, VACANT_HOME: join(folder, 'home') } };
  const demo = [vacant, 'demo', 'market', '--set', `calls=${CALLS}`];
  const { log } = JSON.parse(execFileSync(process.execPath, demo, { ...options, maxBuffer: 1 << 28 }).toString());
  const browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium']).toString().trim() });
  const server = spawn(process.execPath, [vacant, 'dashboard', '--port', '0'], options);
  try {
    const { origin } = new URL(JSON.parse(await once(server.stdout, 'data').then(String)).url);
    const page = await browser.newPage();
    async function visit(): Promise<number> {
      await page.goto('about:blank');
      return elapsedMs(async () => {
        await page.goto(`${origin}/#/network?log=${basename(log.path)}`);
        await page.waitForSelector('[data-vacant]', { timeout: 300_000 });
      });
    }
    let slowest = 0;
    const probe = setInterval(async () => {
      const ms = await elapsedMs(() => page.evaluate("fetch('/api/pulse').then(() => 0)").catch(() => 0));
      slowest = Math.max(slowest, ms);
    }, 250);
    const first = await visit().finally(() => clearInterval(probe));
    const detail = `first visit ${(first / 1000).toFixed(1)} s, in which page and server answered within ${slowest.toFixed(0)} ms`;
    yield {
      work: `Dashboard, second visit to a run of ${log.events.toLocaleString('en')} events`,
      value: (await medianOf(3, visit)) / 1000,
      unit: 'seconds',
      target: { at_most: 2 },
      detail,
    };
  } finally {
    await browser.close();
    server.kill();
  }
}
