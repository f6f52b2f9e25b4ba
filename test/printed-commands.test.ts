import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkout, requireTool, run, shellWords, start, temporaryFolder, vacantCommand } from './support/index.ts';

const pageOf = (path) => readFileSync(join(checkout, path), 'utf8');

/** Each block in the language, with the `text` block that directly follows it as what it must print. */
function blocksIn(markdown, language) {
  const pattern = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`\\n(?:\\n\`\`\`text\\n([^]*?)^\`\`\`\\n)?`, 'gm');
  const blocks = Array.from(markdown.matchAll(pattern), ([, code, prints]) => ({ code, prints }));
  expect(blocks).not.toEqual([]);
  return blocks;
}

/** An empty folder, and a shell in it that has the built command and none of this machine's settings. */
function newUser() {
  const [cwd, bin] = [temporaryFolder(), temporaryFolder()];
  const install = (name, script) => writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  install('vacant', `exec ${shellWords(vacantCommand([]))} "$@"`);
  // The Inspector is installed already, and a test fetches nothing.
  install('npx', '[ "$1 $2" = "-y @modelcontextprotocol/inspector" ] && shift 2 && exec mcp-inspector "$@"');
  const env = [
    `PATH=${bin}${delimiter}${process.env.PATH}`,
    `HOME=${temporaryFolder()}`,
    'MCP_INSPECTOR_SECRET_STORE=memory',
  ];
  return { cwd, shell: (script) => ['env', '-i', ...env, 'bash', '-euo', 'pipefail', '-c', script] };
}

async function expectToRun(command, cwd, prints = undefined) {
  const { code, stdout, stderr } = await run(command, { cwd });
  expect(code, `${command.at(-1)}\n${stderr}`).toBe(0);
  expect(stdout).toEqual(prints ?? expect.stringMatching(/\S/));
  return stdout;
}

describe('the tour', () => {
  const [opening, ...stops] = pageOf('docs/tour.md').split(/^## /m);
  const [{ code: setUp }] = blocksIn(opening, 'sh');
  const { cwd, shell } = newUser();
  let port = '0';

  test.each(stops.map((stop) => [stop.split('\n', 1)[0], stop]))('%s', async (_, stop) => {
    requireTool('jq');
    if (stop.includes('/inspector')) requireTool('mcp-inspector');
    for (const { code, prints } of blocksIn(stop, 'sh')) {
      const script = code.replaceAll('8443', port);
      if (code.startsWith('vacant serve')) {
        [, port] = await start(shell(`${setUp}exec ${script}`), { cwd }).waitFor(/ready on \S+:(\d+)\n/);
        continue;
      }
      const stdout = await expectToRun(shell(setUp + script), cwd, prints);
      // The page says that these commands fail.
      for (const [, notice] of code.matchAll(/\|\| echo "(.*)"/g)) expect(stdout).toContain(`${notice}\n`);
    }
  });
});

const readmeScripts = blocksIn(pageOf('README.md'), 'sh')
  .map(({ code }) => code.replace(/^npm ci\b.*\n/gm, ''))
  .filter((script) => script !== '');

test.each(readmeScripts.map((script) => [script.split('\n', 1)[0], script]))('README: %s', async (_, script) => {
  requireTool('jq');
  const { cwd, shell } = newUser();
  // jq prints this for a key that does not exist.
  expect(await expectToRun(shell(script), cwd)).not.toMatch(/^null$/m);
});

test.each(blocksIn(pageOf('docs/library.md'), 'js'))('docs/library.md: example %$', async ({ code }) => {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(checkout, join(cwd, 'node_modules/vacant-network'));
  writeFileSync(join(cwd, 'example.mjs'), code);
  expect(await expectToRun([process.execPath, 'example.mjs'], cwd)).not.toMatch(/^(?:undefined|null|NaN|false)$/m);
});
