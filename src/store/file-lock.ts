import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { VacantError } from '../log/vacant-error.ts';

interface NativeLocks {
  tryLock(descriptor: number): boolean;
  unlock(descriptor: number): void;
}

const TIMEOUT_MS = 60_000;

let native: NativeLocks | undefined;

/**
 * The kernel's lock on an open file, which ends with the process. It is polled, because the library's waiting call
 * holds one of the few threads that the lock's holder needs for its sync. A writer first takes `<path>.lock` as a
 * turnstile and keeps it while it waits, so a busy writer cannot shut the others out.
 */
export class FileLock {
  readonly #path: string;
  readonly #descriptor: number;
  #turnstile: number | undefined;

  constructor(path: string, descriptor: number) {
    this.#path = path;
    this.#descriptor = descriptor;
  }

  async acquire(): Promise<void> {
    native ??= createRequire(import.meta.url)('fs-native-extensions') as NativeLocks;
    this.#turnstile ??= openSync(`${this.#path}.lock`, 'a', 0o600);
    const deadline = performance.now() + TIMEOUT_MS;
    while (!native.tryLock(this.#turnstile)) await this.#pause(deadline);
    try {
      while (!native.tryLock(this.#descriptor)) await this.#pause(deadline);
    } finally {
      native.unlock(this.#turnstile);
    }
  }

  release(): void {
    native?.unlock(this.#descriptor);
  }

  close(): void {
    if (this.#turnstile !== undefined) closeSync(this.#turnstile);
  }

  #pause(deadline: number): Promise<void> {
    if (performance.now() < deadline) return sleep(1);
    const message = `Another process has kept ${this.#path} locked for ${TIMEOUT_MS / 1000} s. Resume or end it.`;
    throw new VacantError('log_locked', message);
  }
}
