import { useEffect, useRef, useState } from 'preact/hooks';
import type { ResultOf } from '../jobs/jobs.ts';
import { type Failure, JOB_ACCESS, type JobName, type Progress, type Query } from '../protocol.ts';
import { searchOf } from './address.ts';

export interface Answer<Result> {
  result?: Result;
  error?: Failure;
  progress?: Progress;
  busy?: boolean;
}

/** An answer this young is worth waiting for, so that a dragged slider keeps showing results. */
const PATIENCE_MS = 1000;

export async function request<Result>(
  name: JobName | 'pulse',
  query: Query = {},
  signal?: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Answer<Result>> {
  try {
    const response = await fetch(`/api/${name}${searchOf(query)}`, {
      method: name !== 'pulse' && JOB_ACCESS[name] === 'work' ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${localStorage.getItem('token')}` },
      signal,
    });
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    let pending = '';
    let last: Answer<Result> = {};
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const lines = (pending + read.value).split('\n');
      pending = lines.pop()!;
      if (lines.length > 0) last = JSON.parse(lines.at(-1)!);
      if (last.progress) onProgress?.(last.progress);
    }
    return last;
  } catch (error) {
    return signal?.aborted ? {} : { error: { code: 'offline', message: (error as Error).message } };
  }
}

/** Asks again when the query or the stamp changes, one request at a time, and keeps the last answer meanwhile. */
export function useJob<Name extends JobName>(name: Name, query: Query, stamp = ''): Answer<ResultOf<Name>> {
  const search = searchOf(query);
  const [answer, setAnswer] = useState<Answer<ResultOf<Name>> & { search?: string }>({});
  const queue = useRef(Promise.resolve());
  const flight = useRef<{ search: string; stop: AbortController }>(undefined);
  useEffect(() => {
    let isWanted = true;
    const overtaken = flight.current?.search === search ? undefined : flight.current;
    const timer = setTimeout(() => overtaken?.stop.abort(), PATIENCE_MS);
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      const stop = new AbortController();
      flight.current = { search, stop };
      const onProgress = (progress: Progress): void => setAnswer((before) => ({ ...before, progress }));
      const given = await request<ResultOf<Name>>(name, query, stop.signal, onProgress);
      if (!stop.signal.aborted) setAnswer({ ...given, search });
    });
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [name, search, stamp]);
  useEffect(() => () => void setTimeout(() => flight.current?.stop.abort(), PATIENCE_MS), []);
  return { ...answer, busy: answer.search !== search };
}

export interface Work<Result> extends Answer<Result> {
  start(query?: Query): Promise<Result | undefined>;
  stop(): void;
}

/** Work that the reader starts. Leaving the page stops it. */
export function useWork<Name extends 'play' | 'measure'>(name: Name): Work<ResultOf<Name>> {
  const [answer, setAnswer] = useState<Answer<ResultOf<Name>>>({});
  const controller = useRef<AbortController>(undefined);
  const stop = (): void => controller.current?.abort();
  useEffect(() => stop, []);
  async function start(query?: Query): Promise<ResultOf<Name> | undefined> {
    stop();
    const own = new AbortController();
    controller.current = own;
    setAnswer({ busy: true });
    const given = await request<ResultOf<Name>>(name, query, own.signal, (progress) =>
      setAnswer({ busy: true, progress }),
    );
    if (controller.current === own) setAnswer(given);
    return given.result;
  }
  return { ...answer, start, stop };
}
