import ignore, { type Ignore } from 'ignore';

/** Patterns in the syntax of `.gitignore`. A path matches when it, or a folder above it, does. */
export function patterns(lines: readonly string[], ignorecase = false): Ignore {
  return ignore({ ignorecase, allowRelativePaths: true }).add(lines);
}

/** The rules of an ignore file in `folder`, rewritten to hold from the root, where later rules outrank earlier ones. */
export function rootedRules(text: string, folder: string): string[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  const rules = lines.filter((line) => line.trim() !== '' && !line.startsWith('#'));
  if (folder === '') return rules;
  const prefix = `/${folder.replace(/[\\*?[\]]/g, '\\$&')}/`;
  return rules.map((rule) => {
    const negation = rule.startsWith('!') ? '!' : '';
    const pattern = rule.slice(negation.length);
    const anchored = pattern.trimEnd().slice(0, -1).includes('/');
    return `${negation}${prefix}${anchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
  });
}
