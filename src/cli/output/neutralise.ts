// Control characters, line separators, and the marks that reorder text on screen.
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const SPECIAL: Record<string, string> = { '\t': '    ', '\n': '\\n', '\r': '\\r' };

/** Makes text unable to steer a terminal or start a new line. The escapes are JSON's, so JSON stays valid. */
export function neutralise(text: string): string {
  return text.replace(
    UNSAFE,
    (unsafe) => SPECIAL[unsafe] ?? `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
