/**
 * A fault in the caller's input or surroundings, with a stable `code` and a message that names the cause and the way
 * out. Anything else that is thrown is a bug.
 */
export class VacantError extends Error {
  override readonly name = 'VacantError';
  readonly code: string;
  /** `usage` means that the request itself was wrong; `failure` that a valid request could not be carried out. */
  readonly kind: 'usage' | 'failure';

  constructor(code: string, message: string, kind: 'usage' | 'failure' = 'failure', options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.kind = kind;
  }
}
