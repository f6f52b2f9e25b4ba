import canonicalize from 'canonicalize';
import { VacantError } from './vacant-error.ts';

/** The RFC 8785 text of a JSON value. NaN, infinities, lone surrogates and cycles are refused. */
export function canonicalJson(value: unknown): string {
  try {
    const text = canonicalize(value);
    if (text === undefined) throw new Error(`${typeof value} is not allowed`);
    return text;
  } catch (cause) {
    const message = `This value has no canonical JSON form: ${(cause as Error).message}.`;
    throw new VacantError('not_json', message, 'failure', { cause });
  }
}
