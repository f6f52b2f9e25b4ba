import { createServer } from 'node:http';
import { parseEndpoint } from '../../net/a2a/a2a-client.ts';
import { isLoopback, listen } from '../../net/listen.ts';
import { LocalRegistry } from '../../net/registry/local-registry.ts';
import { embeddedFolder } from '../../net/registry/open-registry.ts';
import { DEFAULT_RATE, RateLimit } from '../../net/registry/rate-limit.ts';
import { registryRoutes } from '../../net/registry/registry-routes.ts';
import { homePath } from '../../store/home.ts';
import { defineCommand, flag } from '../command.ts';

export default defineCommand({
  details: 'A phone book, never a router. It takes only signed events, and its readers verify its log.',
  examples: ['vacant registry serve --port 8600', 'vacant publish alice --registry http://localhost:8600'],
  params: {
    port: flag.integer('port', '0 picks a free one', { default: 8600, min: 0, max: 65_535, placeholder: 'N' }),
    host: flag.text('host', 'The address to listen on', { default: '127.0.0.1', placeholder: 'ADDRESS' }),
    publicUrl: flag.text('public-url', 'Where clients reach it, behind a proxy', { placeholder: 'URL' }),
    folder: flag.text('dir', 'Its key and log. Default: the embedded registry, unless other machines can reach it', {
      placeholder: 'DIR',
    }),
    rate: flag.integer('rate', 'Requests and events a second from one address; 0 for no limit', {
      default: DEFAULT_RATE,
      min: 0,
      max: 1_000_000,
      placeholder: 'N',
    }),
  },
  async run(values, context) {
    const { port, host, rate } = values;
    const publicUrl = values.publicUrl === undefined ? undefined : parseEndpoint(values.publicUrl).href;
    const isWide = host !== '' && !isLoopback(host);
    // The embedded registry holds every halo and review of this home, which were never sent to anyone else.
    const embedded = embeddedFolder(homePath(process.env));
    const folder = values.folder ?? (isWide || publicUrl !== undefined ? `${embedded}-shared` : embedded);
    const registry = new LocalRegistry(folder, ({ bytes, path }) =>
      context.warn(`${bytes} bytes of a write that was cut short were set aside in ${path}.`),
    );
    const onError = (error: unknown): void => context.warn((error as Error).message);
    const server = createServer(registryRoutes(registry, onError, { limit: new RateLimit(rate), isWide, publicUrl }));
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
