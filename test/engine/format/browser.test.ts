import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { auditLog } from '../../../src/engine/format/audit-log.ts';
import { checkout, requireTool, start, temporaryFolder } from '../../support/index.ts';
import { crypto, recordRun } from './sample-run.ts';

const PAGE_SCRIPT = `
  import { auditLog } from './src/engine/format/audit-log.ts';
  import { portableCrypto } from './src/log/crypto.ts';
  const audit = async (path) => auditLog([new Uint8Array(await (await fetch(path)).arrayBuffer())], portableCrypto);
  const compiles = await Promise.resolve('').then(Function).then(() => true, () => false);
  const reports = await Promise.all([audit('/sound'), audit('/damaged')]).catch(String);
  await fetch('/result', { method: 'POST', body: JSON.stringify({ compiles, reports }) });`;

test('a page that may not compile code gives the same reports', async () => {
  const chromium = requireTool('chromium');
  const sound = recordRun('each', 40).bytes;
  const damaged = Buffer.from(sound.toString().replace('"n3"', '"n4"'));
  const stdin = { contents: PAGE_SCRIPT, resolveDir: checkout };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
  const files = {
    '/': ['text/html', '<script type="module" src="/page.js"></script>'],
    '/page.js': ['text/javascript', outputFiles[0].text],
    '/sound': ['text/plain', sound],
    '/damaged': ['text/plain', damaged],
  };
  const server = createServer(async (request, response) => {
    if (request.url === '/result') server.emit('result', await json(request));
    const [type, body] = files[request.url] ?? ['text/plain', ''];
    response.writeHead(200, { 'content-type': type, 'content-security-policy': "default-src 'self'" }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const offline = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const flags = ['--headless', '--no-sandbox', '--disable-gpu', `--user-data-dir=${temporaryFolder()}`, ...offline];
  const browser = start([chromium, ...flags, `http://127.0.0.1:${server.address().port}/`]);
  onTestFinished(async () => {
    browser.child.kill();
    await browser.finished;
    server.close();
  });
  const [result] = await once(server, 'result');
  const reports = [await auditLog([sound], crypto), await auditLog([damaged], crypto)];
  expect(reports.map(({ ok }) => ok)).toEqual([true, false]);
  expect(result).toEqual({ compiles: false, reports });
});
