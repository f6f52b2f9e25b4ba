import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { requireTool, runVacant, start, temporaryFolder, vacantCommand } from '../support/index.ts';
import { bareEnvironment } from '../support/users.ts';

let browser: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await browser)?.close());

export async function serveDashboard(options = { cwd: temporaryFolder(), env: bareEnvironment(temporaryFolder()) }) {
  const server = start(vacantCommand(['dashboard', '--port', '0']), options);
  onTestFinished(async () => {
    server.child.kill();
    await server.finished;
  });
  const [, url, origin, token] = await server.waitFor(/ready on ((http:[^#]+)\/#\/\?token=(\S+))\n/);
  const vacant = async (...args: string[]) => (await runVacant(args, options)).json();
  return { url, origin, token, options, vacant, server };
}

/** The test fails if the page throws, or asks any other server for anything. */
export async function openDashboard(options?: Parameters<typeof serveDashboard>[0]) {
  browser ??= chromium.launch({ executablePath: requireTool('chromium'), args: ['--disable-gpu', '--disable-quic'] });
  const served = await serveDashboard(options);
  const page = await (await browser).newPage({ locale: 'en' });
  const faults: string[] = [];
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => request.url().startsWith(served.origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(served.url);
  return {
    ...served,
    page,
    visit: (name: string) => page.getByRole('navigation').getByRole('link', { name }).click(),
    press: (name: string) => page.getByRole('button', { name, exact: true }).first().click(),
    shown: (selector: string) => expect.poll(() => page.locator(selector).first().innerText(), { timeout: 90_000 }),
    /** Runs the last command that the page shows. */
    async sameData() {
      const command = await page.locator('.command', { hasText: 'Same data' }).last().locator('code').innerText();
      return served.vacant(...command.split(' ').slice(1));
    },
  };
}
