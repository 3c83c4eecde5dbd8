import { useEffect, useRef, useState } from 'preact/hooks';
import { Refusal } from '../../core/refusal.ts';
import { backOffMs, isPassing, jittered } from './retry.ts';

/** Repeats an action while the tab is in view, and runs it at once when the tab returns. */
export function usePolling(action: () => unknown, everyMs: number | undefined): void {
  const latest = useRef(action);
  latest.current = action;
  useEffect(() => {
    if (everyMs === undefined) return undefined;
    let timer: ReturnType<typeof setTimeout>;
    let stopped = false;
    const schedule = (): void => {
      clearTimeout(timer);
      if (!stopped) timer = setTimeout(run, jittered(everyMs));
    };
    const run = (): void => {
      clearTimeout(timer);
      if (!document.hidden) void Promise.resolve(latest.current()).then(schedule);
    };
    schedule();
    document.addEventListener('visibilitychange', run);
    return () => {
      stopped = true;
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', run);
    };
  }, [everyMs]);
}

export type Resource<Data> = {
  /** The last good answer. It stays through an outage. */
  data: Data | undefined;
  /** Why the last load failed, if it did. */
  refusal: Refusal | undefined;
  reload: () => Promise<void>;
  update: (change: (data: Data) => Data) => void;
};

export type ResourceOptions<Data> = {
  /** Loads again when this changes. */
  key?: unknown;
  /** How soon to load again, if at all. */
  everyMs?: (data: Data) => number | undefined;
  /** How soon to look again for what was not found, if it may yet be made public. */
  missingMs?: number;
};

/** Something read from the API, tried again with back-off until it is there. */
export function useResource<Data>(
  load: () => Promise<Data | Refusal>,
  { key, everyMs, missingMs }: ResourceOptions<Data> = {},
): Resource<Data> {
  const [{ data, refusal, failures }, setState] = useState<{
    data?: Data;
    refusal?: Refusal;
    failures: number;
  }>({
    failures: 0,
  });
  const loads = useRef(0);

  async function reload(): Promise<void> {
    const mine = ++loads.current;
    const answer = await load();
    if (mine !== loads.current) return;
    setState((state) =>
      answer instanceof Refusal
        ? { data: isPassing(answer) ? state.data : undefined, refusal: answer, failures: state.failures + 1 }
        : { data: answer, failures: 0 },
    );
  }

  useEffect(() => void reload(), [key]);
  const usualMs = refusal?.code === 'not_found' ? missingMs : data && everyMs?.(data);
  usePolling(
    reload,
    isPassing(refusal) || refusal?.code === 'internal' ? backOffMs(failures, refusal) : usualMs,
  );

  const update = (change: (data: Data) => Data): void =>
    setState((state) => ({ ...state, data: state.data && change(state.data) }));
  return { data, refusal, reload, update };
}
