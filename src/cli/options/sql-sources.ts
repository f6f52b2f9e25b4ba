import { existsSync } from 'node:fs';
import { OwnCode } from '../../lab/own-code/own-code.ts';
import { loadViews } from '../../lab/sql/load-views.ts';
import type { ViewName } from '../../lab/sql/views.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { homePath } from '../../store/home.ts';
import { type Database, openDatabase } from '../../store/sql/database.ts';
import { type Context, flag, type Values } from '../command.ts';
import { loadFlag, varFlag } from './settings.ts';

/** What the SQL views are made from. */
export const sourceFlags = {
  logs: flag.text('log', 'Reads this log, and not those of the folder and the home', {
    repeated: true,
    placeholder: 'FILE',
  }),
  directory: varFlag,
  load: loadFlag,
};

/** A database with these views, which lasts until the command ends. Ctrl-C stops its query. */
export async function databaseWith(
  views: readonly ViewName[],
  { logs, directory, load }: Values<typeof sourceFlags>,
  context: Context,
): Promise<Database> {
  // Only the default folder may be absent: any other was typed, and an empty result would hide the typo.
  if (directory !== 'var' && !existsSync(directory)) {
    throw new VacantError('not_found', `There is no folder ${directory}. Check --var.`, 'usage');
  }
  const own = await OwnCode.from(load);
  const database = await openDatabase();
  context.defer(database.close);
  const signal = context.stopSignal();
  signal.addEventListener('abort', () => database.connection.interrupt());
  await loadViews(database, views, {
    directory,
    home: homePath(process.env),
    logs,
    own,
    signal,
    onWarning: context.warn,
    onProgress: (done, total) => context.progress('verifying', done, total),
  });
  return database;
}
