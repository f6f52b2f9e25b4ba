import type { Site } from '../../net/actions/site.ts';
import { homePath } from '../../store/home.ts';
import { type Context, flag } from '../command.ts';

export const registryFlag = flag.text('registry', 'A shared registry. Default: $VACANT_REGISTRY, or the embedded one', {
  placeholder: 'URL',
});

export const actorFlag = flag.text('name', 'The local vacant that acts. Default: the operator', {
  placeholder: 'NAME',
});

export function siteOf(context: Context, registry?: string): Site {
  return {
    home: homePath(process.env),
    registry: registry ?? (process.env.VACANT_REGISTRY || undefined),
    onWarning: (message) => context.warn(message),
  };
}
