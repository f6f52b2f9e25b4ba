/** One thing that Vacant adds to a settings file. */
export interface Edit {
  path: string[];
  value: unknown;
  /** Adds the value to the list at `path`. */
  append?: boolean;
}

/** What it takes to reverse an edit. */
export interface MadeEdit extends Edit {
  /** The source text of the value that was replaced. */
  previous?: string;
  /** How many names of `path` were there before. */
  depth?: number;
}

/** Each splices the text, so every other byte stays. Text that cannot be read throws. */
export interface Format {
  holds(text: string, edit: Edit): boolean;
  apply(text: string, edit: Edit): { text: string; made: MadeEdit };
  /** Only for an edit that the text holds. */
  revert(text: string, made: MadeEdit): string;
}

export function splice(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Lines at the end of a file, which may be Vacant's own. */
export const plainText: Format = {
  holds: (text, { value }) => text.includes(value as string),
  apply: (text, edit) => ({ text: text + edit.value, made: edit }),
  revert: (text, { value }) =>
    text.replace(value as string, (_, at) => (text.endsWith(value as string) || at === 0 ? '' : '\n')),
};
