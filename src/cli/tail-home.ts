import { followHome } from '../store/follow-home.ts';
import type { Context } from './command.ts';
import { siteOf } from './options/site.ts';
import { entryWording } from './views/entry-line.ts';

/** `vacant demo --tail` without a scenario. */
export async function tailHome(context: Context): Promise<undefined> {
  const { home } = siteOf(context);
  const word = entryWording(home);
  const signal = context.stopSignal();
  context.note(`Following the logbooks in ${home}`);
  for await (const { identity, entry } of followHome(home, signal)) {
    const line = word(identity.name, entry);
    if (context.json) context.writeRaw(`${JSON.stringify({ logbook: identity.name, line, entry })}\n`);
    else context.writeLine(line);
  }
}
