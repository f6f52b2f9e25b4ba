import type { SendOptions } from '../../net/actions/caller.ts';
import { flag, type Values } from '../command.ts';
import { registryFlag } from './site.ts';

export const sendParams = {
  endpoint: flag.text('endpoint', "Default: where a local vacant is being served, or its halo's address", {
    placeholder: 'URL',
  }),
  timeout: flag.number('timeout', 'Seconds to wait in all', {
    default: 600,
    min: 0.001,
    max: 86_400,
    placeholder: 'SECONDS',
  }),
  retries: flag.integer('retries', 'How often to send the request again after a lost connection. Default: 6', {
    min: 0,
    placeholder: 'N',
  }),
  registry: registryFlag,
};

export function sendOptionsOf({ endpoint, timeout, retries }: Values<typeof sendParams>): SendOptions {
  return { endpoint, retries, signal: AbortSignal.timeout(Math.ceil(timeout * 1000)) };
}
