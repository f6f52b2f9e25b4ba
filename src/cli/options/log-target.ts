import { statSync } from 'node:fs';
import { findIdentity, getIdentity, homePath, type Identity } from '../../store/home.ts';
import { argument } from '../command.ts';

export const logArgument = argument.text('log', 'A log file, or a local vacant for its logbook');

export interface LogTarget {
  path: string;
  /** Present if a vacant was named. */
  identity?: Identity;
}

/** A file that exists comes before a vacant of the same name. */
export function logTarget(given: string): LogTarget {
  if (/[/\\]/.test(given) || statSync(given, { throwIfNoEntry: false })?.isFile()) return { path: given };
  const home = homePath(process.env);
  const mayBeFile = given.includes('.') || statSync(given, { throwIfNoEntry: false }) !== undefined;
  const identity = mayBeFile ? findIdentity(home, given) : getIdentity(home, given);
  return { path: identity?.files.log ?? given, identity };
}
