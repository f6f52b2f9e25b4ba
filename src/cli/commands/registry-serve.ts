import { createServer } from 'node:http';
import { listen } from '../../net/listen.ts';
import { LocalRegistry } from '../../net/registry/local-registry.ts';
import { embeddedFolder } from '../../net/registry/open-registry.ts';
import { registryRoutes } from '../../net/registry/registry-routes.ts';
import { homePath } from '../../store/home.ts';
import { defineCommand, flag } from '../command.ts';

export default defineCommand({
  details: 'A phone book, never a router. It takes only signed events, and its readers verify its log.',
  examples: ['vacant registry serve --port 8600', 'vacant publish alice --registry http://localhost:8600'],
  params: {
    port: flag.integer('port', '0 picks a free one', { default: 8600, min: 0, max: 65_535, placeholder: 'N' }),
    host: flag.text('host', 'The address to listen on', { default: '127.0.0.1', placeholder: 'ADDRESS' }),
    folder: flag.text('dir', "Its key and log. Default: VACANT_HOME's embedded registry", { placeholder: 'DIR' }),
  },
  async run({ port, host, folder = embeddedFolder(homePath(process.env)) }, context) {
    const registry = new LocalRegistry(folder, ({ bytes, path }) =>
      context.warn(`${bytes} bytes of a write that was cut short were set aside in ${path}.`),
    );
    const server = createServer(registryRoutes(registry, (error) => context.warn((error as Error).message)));
    context.defer(async () => {
      server.close();
      await registry.close();
      server.closeAllConnections();
    });
    const url = `http://${(await listen(server, host, port)).authority}`;
    await context.print({ result: { url, key: registry.key, log: registry.path }, render: () => [] });
    context.note(`Registry ready on ${url}`);
    await context.untilStopped();
  },
});
