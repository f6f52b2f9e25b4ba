import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, otherNodes, runVacant, temporaryFolder } from '../support/index.ts';

/** A folder where Vacant is not installed, with the two examples and any other files. */
function project(files = {}) {
  const cwd = temporaryFolder();
  for (const name of ['own-scenario.ts', 'own-mechanism.ts']) cpSync(join(checkout, 'examples', name), join(cwd, name));
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const edit = (name, from, to) => write(name, readFileSync(join(cwd, name), 'utf8').replace(from, to));
  return { edit, vacant: (line, node?) => runVacant(line.split(' '), { cwd, node }) };
}

test('the examples play, replay, explain and list their parameters', async () => {
  const { vacant } = project();
  const both = '--load own-scenario.ts --load own-mechanism.ts';
  const demo = (await vacant('demo own-scenario.ts --set mechanism=own-mechanism.ts')).json();
  expect(demo).toMatchObject({ name: 'bribery', params: { mechanism: 'vouched' }, logbook_chains_ok: true });
  expect((await vacant(`replay ${demo.log.path} ${both}`)).json()).toEqual(demo);
  const credulous = (await vacant(`replay ${demo.log.path} ${both} --set stranger_weight=1`)).json();
  expect(credulous.metrics.inflation).toBeGreaterThan(demo.metrics.inflation);
  expect(await vacant(`explain ${demo.log.path} briber ${both}`)).toMatchObject({ code: 0 });
  expect(await vacant(`verify ${demo.log.path}`)).toMatchObject({ code: 0 });
  expect((await vacant(`params ${both}`)).json()).toMatchObject({
    scenarios: { bribery: { bribed: { default: 3 } } },
    scoring: { stranger_weight: { default: 0.01 } },
  });
});

test('the examples work in sweep, compare and attack', async () => {
  const { vacant } = project();
  const swept = (
    await vacant('sweep own-scenario.ts --set bribed=8 --vary mechanism=mean,own-mechanism.ts --seeds 4')
  ).json();
  expect(swept.cells[1].params).toEqual({ mechanism: 'vouched' });
  expect(swept.cells[1].difference.metrics.inflation.ci95[1]).toBeLessThan(0);
  const compared = (await vacant('compare own-scenario.ts --mechanisms mean,own-mechanism.ts --seeds 4')).json();
  expect(compared.cells[3]).toMatchObject({ attack: 'many', value: swept.cells[1].metrics.inflation });
  const attacked = (await vacant('attack own-scenario.ts --set mechanism=mean --seeds 1 --confirm 4')).json();
  expect(attacked.best).toMatchObject({ params: { bribed: 6, praise: 0.95 }, cost: 6 });
});

test('a change to a file that a mechanism imports gives new runs and a new log', async () => {
  const { vacant, edit } = project({
    'flat.js':
      "const weight = require('./weight.json'); module.exports = { name: 'flat', weigh: () => ({ weightOf: () => weight }) };",
    'weight.json': '1',
  });
  const play = async () => ({
    sweep: await vacant('sweep adversarial --set mechanism=flat.js --seeds 3'),
    log: (await vacant('demo adversarial --set mechanism=flat.js')).json().log.path,
  });
  const before = await play();
  edit('flat.js', /^/, '// A comment changes nothing.\n');
  expect(await play()).toMatchObject({ sweep: { stderr: expect.stringContaining('Reused 3') }, log: before.log });

  edit('weight.json', '1', '0.01');
  const after = await play();
  expect(after.sweep.stderr).toBe('');
  expect(after.sweep.json().id).not.toBe(before.sweep.json().id);
  expect(after.sweep.json().cells).not.toEqual(before.sweep.json().cells);
  expect(after.log).not.toBe(before.log);
  expect((await vacant(`replay ${before.log} --load flat.js`)).stderr).toContain('has changed since');
  expect((await vacant(`replay ${before.log}`)).stderr).toContain('is not loaded');
  expect((await vacant(`replay ${before.log} --set mechanism=mean`)).json().params.mechanism_sha256).toBeUndefined();
});

test("a changed scenario's truth is not held against an old log", async () => {
  const { vacant, edit } = project();
  const { log } = (await vacant('demo own-scenario.ts')).json();
  edit('own-scenario.ts', '? 0.3', '? 0.5');
  const replayed = await vacant(`replay ${log.path} --load own-scenario.ts`);
  expect(replayed.stderr).toContain('The metrics of bribery are left out');
  expect(replayed.json().metrics).not.toHaveProperty('inflation');
  expect((await vacant('demo own-scenario.ts')).json().log.path).not.toBe(log.path);
});

test('other versions of Node give the same sweep', async () => {
  const nodes = otherNodes();
  const { vacant } = project();
  const line = 'sweep own-scenario.ts --vary mechanism=anchored,own-mechanism.ts --seeds 3 --fresh';
  const { stdout } = await vacant(line);
  for (const node of nodes) expect(await vacant(line, node)).toMatchObject({ code: 0, stdout });
});

test.each([
  ['const a = ;', 'does not compile: Unexpected ";" (mine.ts, line 1)'],
  ['export const a = 1;', 'exports no scenario'],
  ["import { nothing } from 'vacant-network'; export default nothing;", "export named 'nothing'"],
  ["export default { name: '../up', weigh() {} };", 'A name is a letter'],
  ["export default { name: 'Floor', weigh() {} };", 'that name is taken'],
  ["export default { name: 'a', weigh() {} };", 'must return an object with weightOf'],
  [
    "export default new (class { name = 'a'; #nan = NaN; weigh() { return { weightOf: () => this.#nan }; } })();",
    'gave NaN',
  ],
  ["export default { name: 'a', weigh() { process.exit(3); } };", 'may not call process.exit'],
])('%s is refused in one line', async (text, message) => {
  const { code, stderr } = await project({ 'mine.ts': text }).vacant(
    'sweep adversarial --set mechanism=mine.ts --workers 1',
  );
  expect(stderr).toContain(message);
  expect(stderr.trim().split('\n')).toHaveLength(1);
  expect(code).toBeGreaterThan(0);
});
