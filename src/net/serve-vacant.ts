import type { VacantId } from '../engine/events.ts';
import { getIdentity, loadSigner } from '../store/home.ts';
import { noteServing } from '../store/whereabouts.ts';
import type { A2aServerOptions } from './a2a/a2a-server.ts';
import type { Site } from './actions/site.ts';
import { type HostedVacant, type HostOptions, prepareVacant } from './host-vacant.ts';

export interface ServeOptions extends HostOptions, Pick<A2aServerOptions, 'host' | 'port' | 'publicUrl'> {
  /** More paths to serve beside A2A. */
  routes?: (hosted: HostedVacant) => A2aServerOptions['routes'] | Promise<A2aServerOptions['routes']>;
}

export interface ServedVacant {
  name: string;
  id: VacantId;
  url: string;
  /** Lets the calls in flight finish, and closes the logbook. */
  close(): Promise<void>;
}

/** Serves a vacant over A2A, with heartbeats. It listens on a free port of 127.0.0.1 unless told otherwise. */
export async function serveVacant(
  { home, onWarning }: Site,
  name: string,
  options: ServeOptions,
): Promise<ServedVacant> {
  const { startA2aServer } = await import('./a2a/a2a-server.ts');
  const identity = getIdentity(home, name);
  const hosted = await prepareVacant(home, identity, { onWarning, ...options });
  try {
    const server = await startA2aServer({
      ...options,
      handler: hosted.handler,
      signer: loadSigner(identity),
      vacant() {
        hosted.logbook.refresh();
        return hosted.vacant();
      },
      routes: await options.routes?.(hosted),
    });
    const forget = noteServing(identity, server.url.replace('0.0.0.0', '127.0.0.1').replace('[::]', '[::1]'));
    hosted.startBeating();
    return {
      name: identity.name,
      id: identity.id,
      url: server.url,
      async close() {
        forget();
        await server.close();
        await hosted.close();
      },
    };
  } catch (error) {
    await hosted.close();
    throw error;
  }
}
