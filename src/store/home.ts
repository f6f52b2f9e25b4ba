import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { VacantId } from '../engine/events.ts';
import { fromBase64 } from '../log/base64.ts';
import type { Signer } from '../log/crypto.ts';
import { isDidKey } from '../log/did-key.ts';
import { VacantError } from '../log/vacant-error.ts';
import { fileError } from './file-error.ts';
import { Logbook, type LogbookFiles, type LogbookOptions } from './logbook.ts';
import { fastestCrypto } from './native-crypto.ts';
import { refuseNewer } from './stored-json.ts';

/** The identity of whoever runs the commands. It is made on first use. */
export const OPERATOR = 'operator';
export const HOME_FORMAT = 1;
export const SEED_BYTES = 32;

/** A vacant whose key is in this home. */
export interface Identity {
  name: string;
  id: VacantId;
  folder: string;
  files: Required<LogbookFiles>;
}

/** What a vacant needs to work and does not put in its log. */
export interface Bundle {
  prompt: string;
  /** The substrate that it is served on, unless another is named. */
  substrate: string;
}

/** The folder that `VACANT_HOME` names, or `~/.vacant`. */
export function homePath(env: Readonly<Record<string, string | undefined>>): string {
  return resolve(env.VACANT_HOME?.replace(/^~(?=$|\/)/, homedir()) || join(homedir(), '.vacant'));
}

export function vacantsFolder(home: string): string {
  return join(home, 'vacants');
}

export function filesIn(folder: string): Identity['files'] {
  return {
    log: join(folder, 'logbook.jsonl'),
    content: join(folder, 'content.jsonl'),
    snapshot: join(folder, 'snapshot.bin'),
    marks: join(folder, 'marks.bin'),
  };
}

function namesIn(home: string): string[] {
  const folder = vacantsFolder(home);
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.') && existsSync(join(folder, name, 'key.json')))
    .sort();
}

function identityNamed(home: string, name: string): Identity {
  const folder = join(vacantsFolder(home), name);
  return { name, id: readRecord(folder, 'key.json', ['vacant_id']).vacant_id, folder, files: filesIn(folder) };
}

/** In order of name. */
export function listIdentities(home: string): Identity[] {
  return namesIn(home).map((name) => identityNamed(home, name));
}

/** By vacant id, or by name in any letter case. */
export function findIdentity(home: string, nameOrId: string): Identity | undefined {
  if (isDidKey(nameOrId)) return listIdentities(home).find(({ id }) => id === nameOrId);
  const fold = (name: string): string => name.normalize().toLowerCase();
  const name = namesIn(home).find((known) => fold(known) === fold(nameOrId));
  return name === undefined ? undefined : identityNamed(home, name);
}

export function getIdentity(home: string, nameOrId: string): Identity {
  const identity = findIdentity(home, nameOrId);
  if (identity !== undefined) return identity;
  const names = namesIn(home);
  const known =
    names.length === 0 ? 'It has none yet' : `It has ${names.slice(0, 10).join(', ')}${names.length > 10 ? '…' : ''}`;
  const message = `There is no vacant "${nameOrId}" in ${home}. ${known}. \`vacant init NAME\` makes one.`;
  throw new VacantError('unknown_name', message);
}

/** A vacant id as it is, or the id of a local name. */
export function resolveId(home: string, nameOrId: string): VacantId {
  if (isDidKey(nameOrId)) return nameOrId;
  if (!/^did:/i.test(nameOrId)) return getIdentity(home, nameOrId).id;
  const message = `"${nameOrId}" is not a vacant id, which is "did:key:z6Mk" and 44 more characters. Copy all of it.`;
  throw new VacantError('bad_vacant_id', message, 'usage');
}

export function loadSigner({ folder, id }: Identity): Signer {
  const seed = fromBase64(readRecord(folder, 'key.json', ['seed']).seed);
  const signer = seed?.length === SEED_BYTES ? fastestCrypto().signer(seed) : undefined;
  if (signer?.id === id) return signer;
  throw damaged(join(folder, 'key.json'), 'its seed is not the key of its vacant_id');
}

export function loadBundle({ folder }: Identity): Bundle {
  const { prompt, substrate } = readRecord(folder, 'bundle.json', ['prompt', 'substrate']);
  return { prompt, substrate };
}

export function openLogbook(identity: Identity, options?: LogbookOptions): Logbook {
  return new Logbook(identity.files, loadSigner(identity), options);
}

/** Opens a logbook for the length of `use`. */
export async function withLogbook<Result>(
  identity: Identity,
  use: (logbook: Logbook) => Result | Promise<Result>,
  options?: LogbookOptions,
): Promise<Result> {
  const logbook = openLogbook(identity, options);
  try {
    return await use(logbook);
  } finally {
    await logbook.close();
  }
}

function readRecord<Field extends string>(folder: string, file: string, fields: Field[]): Record<Field, string> {
  const path = join(folder, file);
  let record: { format?: unknown } & Record<Field, string>;
  try {
    record = JSON.parse(readFileSync(path, 'utf8')) ?? {};
  } catch (error) {
    // The parser's own message would quote the file, and so the key.
    throw error instanceof SyntaxError ? damaged(path, 'it is not JSON') : fileError(error, 'read', path);
  }
  refuseNewer(path, record.format, HOME_FORMAT);
  const missing = fields.find((field) => typeof record[field] !== 'string');
  if (missing !== undefined) throw damaged(path, `it has no ${missing}`);
  return record;
}

function damaged(path: string, fault: string): VacantError {
  return new VacantError('damaged_identity', `${path} is damaged: ${fault}. Restore it from a copy.`);
}
