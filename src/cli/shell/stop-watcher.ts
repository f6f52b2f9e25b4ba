const SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Turns the first stopping signal into an abort. It listens only once asked to: a listener runs on the event loop, so
 * a synchronous simulation could not be stopped under one.
 */
export class StopWatcher {
  received: NodeJS.Signals | undefined;
  readonly #controller = new AbortController();
  #listening = false;

  readonly stopped = new Promise<void>((resolve) => {
    this.#controller.signal.addEventListener('abort', () => resolve());
  });

  listen(): AbortSignal {
    if (!this.#listening) for (const name of SIGNALS) process.on(name, this.#onSignal);
    this.#listening = true;
    return this.#controller.signal;
  }

  release(): void {
    for (const name of SIGNALS) process.off(name, this.#onSignal);
  }

  readonly #onSignal = (name: NodeJS.Signals): void => {
    this.release();
    this.received = name;
    this.#controller.abort();
  };
}
