import type { Query } from '../protocol.ts';

/** The view is `#/page?query`, and nothing else. */
export function readAddress(): { page: string; query: Query } {
  const [path = '', search = ''] = location.hash.split(/\?(.*)/s);
  return { page: path.replace(/^#?\/?/, ''), query: Object.fromEntries(new URLSearchParams(search)) };
}

export function searchOf(query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length === 0 ? '' : `?${new URLSearchParams(given)}`;
}

export function linkTo(page: string, query: Query = {}): string {
  const { lang, theme } = readAddress().query;
  return `#/${page}${searchOf({ lang, theme, ...query })}`;
}

/** Changes part of the view. A slider's steps replace each other, so that Back skips them. */
export function amend(changes: Query, how: 'assign' | 'replace' = 'assign'): void {
  const { page, query } = readAddress();
  location[how](linkTo(page, { ...query, ...changes }));
}

/** Takes the token out of the address, which is then safe to share. */
export function pocketToken(): void {
  const { page, query } = readAddress();
  if (query.token === undefined) return;
  localStorage.setItem('token', query.token);
  history.replaceState(null, '', linkTo(page, { ...query, token: undefined }));
}
