import { readFileSync } from 'node:fs';
import { type ParseError, parse as parseJsonc, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, type TomlError } from 'smol-toml';
import { VacantError } from '../../log/vacant-error.ts';
import { fileError } from '../../store/file-error.ts';

export function readUserFile(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!)) return undefined;
    throw fileError(error, 'read', path);
  }
}

/** TOML, or JSON with comments. A file that is absent holds no settings. */
export function readSettings(path: string): unknown {
  const text = readUserFile(path) ?? '';
  // The parsers' own messages quote the file, which may hold a key.
  const malformed = (detail: string): VacantError =>
    new VacantError('bad_settings', `${path} is malformed (${detail}). Mend it, or move it aside.`, 'usage');
  if (path.endsWith('.toml')) {
    try {
      return parseToml(text);
    } catch (error) {
      throw malformed(`line ${(error as TomlError).line}`);
    }
  }
  const errors: ParseError[] = [];
  const settings = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first === undefined) return settings;
  throw malformed(`line ${text.slice(0, first.offset).split('\n').length}: ${printParseErrorCode(first.error)}`);
}

export function textAt(settings: unknown, ...keys: string[]): string | undefined {
  const value = keys.reduce((within, key) => Object(within)[key], settings);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The providers in an OpenCode or pi `auth.json` that were signed in to through a browser. */
export function browserLogins(path: string): string | undefined {
  const logins = Object.entries(Object(readSettings(path))).filter(([, login]) => textAt(login, 'type') === 'oauth');
  return logins.map(([provider]) => provider).join(', ') || undefined;
}
