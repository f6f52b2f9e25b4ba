import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { Environment } from '../../net/proxy/providers.ts';

export type FenceKind = 'bubblewrap' | 'sandbox-runtime' | 'none';

export interface FenceOptions {
  /** Bubblewrap on Linux and sandbox-runtime on macOS by default. */
  kind?: FenceKind;
  /** The user's environment. It locates their tools; only harmless variables pass to what is launched. */
  env: Environment;
  /** Never readable, even inside a readable folder: VACANT_HOME. A mount's source may still lie in one. */
  hidden: readonly string[];
  /** More files and folders to show read-only, each at its own path. */
  read?: readonly string[];
  /** The project's real path. Its interpreter, and what it inherits from a monorepo, become readable. */
  project?: string;
}

export interface Mount {
  source: string;
  /** Where it appears. A fence that cannot relocate honours this only for a mount inside the workspace. */
  at: string;
  /** Writes to a `throwaway` mount succeed and are gone when the process ends. */
  access: 'read' | 'write' | 'throwaway';
  /** Keeps a throwaway mount's writes in `upper`, where the fence has `overlays`. Both are on one file system. */
  keep?: { upper: string; work: string };
}

/** The one way out. A `RecordingProxy` is one. */
export interface Outlet {
  /** It listens on this loopback port outside, and is found on the same port inside. */
  port: number;
  accept(connection: Socket): void;
}

export interface Launch {
  command: readonly string[];
  /** The working folder. */
  workspace: Mount;
  /** Dependency folders, a held-out suite, a settings folder. */
  mounts?: readonly Mount[];
  /** Added to the variables that pass. */
  env?: Readonly<Record<string, string>>;
  /** Without one, a fenced process is offline. */
  outlet?: Outlet;
  /** Written to stdin, which is then closed. Without it stdin is /dev/null. */
  input?: string;
  /** Gives the process a terminal of its own, joined to the user's. `stdout` and `stderr` are then empty. */
  terminal?: boolean;
  /** Aborting it ends the process and all that it started. */
  signal?: AbortSignal;
}

export interface Exit {
  /** As a shell reports it: 128 + n after signal n. */
  code: number;
  /** Whether `stop` or the launch's signal ended it. */
  stopped: boolean;
}

export interface Launched {
  /** Read both, or the process blocks once they fill. */
  stdout: Readable;
  stderr: Readable;
  /** Resolves once the process has exited and everything that it started is gone. */
  ended: Promise<Exit>;
  stop(): Promise<Exit>;
}

export interface Fence {
  kind: FenceKind;
  /** Whether mounts appear at `at`. Otherwise the process works at the workspace's `source`, or in a copy of it. */
  relocates: boolean;
  /** Whether a throwaway mount is an overlay, which costs nothing. Otherwise it is a copy. */
  overlays: boolean;
  /** Rejects with `cannot_start` when there is no such program, and `fence_unavailable` when the fence fails. */
  launch(launch: Launch): Promise<Launched>;
}

export interface FenceProbe {
  /** All three findings are true. */
  holds: boolean;
  proxy_reachable: boolean | null;
  decoy_unreachable: boolean | null;
  key_unreadable: boolean | null;
  /** What is wrong, in words; null when the fence holds. */
  fault: string | null;
}
