import { randomBytes } from 'node:crypto';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeProfile, type ProfileSpec } from '../engine/digest.ts';
import { toBase64 } from '../log/base64.ts';
import type { Signer } from '../log/crypto.ts';
import { VacantError } from '../log/vacant-error.ts';
import { realDisk } from './disk.ts';
import { fileError } from './file-error.ts';
import {
  type Bundle,
  filesIn,
  findIdentity,
  getIdentity,
  HOME_FORMAT,
  type Identity,
  OPERATOR,
  SEED_BYTES,
  vacantsFolder,
} from './home.ts';
import { createLiveLog } from './live-log.ts';
import { Logbook, type LogbookOptions } from './logbook.ts';
import { fastestCrypto } from './native-crypto.ts';
import { syncDirectory } from './run-writer.ts';

export const ECHO = 'capability/echo';

export interface IdentitySpec extends ProfileSpec {
  /** Vacants that declare the same controller are never taken for independent of each other. */
  controller?: string;
}

export interface CreationOptions extends LogbookOptions {
  /** More to write after the birth. If it fails, there is no vacant. */
  afterBirth?: (logbook: Logbook) => Promise<unknown>;
}

export interface NewKey {
  seed: Uint8Array;
  signer: Signer;
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,47}$/u;

export function newKey(): NewKey {
  const seed = randomBytes(SEED_BYTES);
  return { seed, signer: fastestCrypto().signer(seed) };
}

/** A root vacant: a fresh key, and a logbook that holds its birth. Never overwrites. */
export function createIdentity(
  home: string,
  name: string,
  spec: IdentitySpec = {},
  options?: CreationOptions,
): Promise<Identity> {
  const { prompt = '', controller, capabilities = [ECHO], substrates = ['mock', 'client-inherited'] } = spec;
  const profile = makeProfile({ ...spec, capabilities, substrates });
  const bundle = { prompt, substrate: substrates[0]! };
  const beBorn = async (logbook: Logbook): Promise<void> => {
    await logbook.execute({ type: 'create', label: name, profile, controller });
    await options?.afterBirth?.(logbook);
  };
  return buildIdentity({ home, name, key: newKey(), bundle, beBorn, options });
}

/** The vacant of this name, which is made if there is none. Safe when several processes ask at once. */
export async function ensureIdentity(home: string, name: string, spec?: IdentitySpec): Promise<Identity> {
  try {
    return findIdentity(home, name) ?? (await createIdentity(home, name, spec));
  } catch (error) {
    if ((error as VacantError).code !== 'name_taken') throw error;
    return getIdentity(home, name);
  }
}

export function ensureOperator(home: string): Promise<Identity> {
  return ensureIdentity(home, OPERATOR, { capabilities: [], substrates: ['operator'] });
}

export function isOperator(name: string): boolean {
  return name.toLowerCase() === OPERATOR;
}

/** Who acts in a command: the named vacant, or else the operator. */
export async function actingIdentity(home: string, name: string = OPERATOR): Promise<Identity> {
  return isOperator(name) ? ensureOperator(home) : getIdentity(home, name);
}

export function checkName(name: string): void {
  if (!NAME.test(name)) {
    const message = `"${name}" cannot be a name. Use up to 48 letters, digits, ".", "_" or "-", starting with a letter or digit.`;
    throw new VacantError('bad_name', message, 'usage');
  }
}

export function checkNameFree(home: string, name: string): void {
  checkName(name);
  if (findIdentity(home, name) !== undefined) throw nameTaken(home, name);
}

export interface IdentityPlan {
  home: string;
  name: string;
  key: NewKey;
  bundle: Bundle;
  beBorn(logbook: Logbook): Promise<unknown>;
  options?: LogbookOptions;
}

/** The folder is filled aside and renamed, so a name has either nothing or a key with a born vacant. */
export async function buildIdentity({ home, name, key, bundle, beBorn, options }: IdentityPlan): Promise<Identity> {
  checkNameFree(home, name);
  const { signer, seed } = key;
  const aside = join(vacantsFolder(home), `.${name}.${randomBytes(4).toString('hex')}.partial`);
  const folder = join(vacantsFolder(home), name);
  const writeRecord = (file: string, record: object): void =>
    realDisk.create(join(aside, file), Buffer.from(`${JSON.stringify({ format: HOME_FORMAT, ...record }, null, 2)}\n`));
  try {
    writeRecord('key.json', { vacant_id: signer.id, seed: toBase64(seed) });
    writeRecord('bundle.json', bundle);
    createLiveLog(filesIn(aside).log, { origin: signer.id, sealer: signer });
    const logbook = new Logbook(filesIn(aside), signer, options);
    await beBorn(logbook).finally(() => logbook.close());
    renameSync(aside, folder);
  } catch (error) {
    rmSync(aside, { recursive: true, force: true });
    const { code } = error as NodeJS.ErrnoException;
    throw code === 'ENOTEMPTY' || code === 'EEXIST' ? nameTaken(home, name) : fileError(error, 'write', folder);
  }
  syncDirectory(vacantsFolder(home));
  return { name, id: signer.id, folder, files: filesIn(folder) };
}

function nameTaken(home: string, name: string): VacantError {
  return new VacantError('name_taken', `${home} already has a vacant named "${name}". Choose another name.`);
}
