import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { Page } from '../../core/api/fields.ts';
import { Refusal, type RefusalCode } from '../../core/refusal.ts';
import { useSession } from './session.ts';

/** After a failed refresh there is both: the last good value, and why it is stale. */
export type Loaded<Value> = { value?: Value; refusal?: Refusal; busy: boolean; reload: () => void };

export type Listed<Item> = Loaded<Page<Item>> & { more: () => void };

export const REFRESH_MS = 2000;
/** For a call that may go through a million rows, which takes a minute or two. */
export const SLOW_CALL_MS = 600_000;
/** A read that is slow is repeated less often, so that an open page never keeps the database busy. */
const REST_PER_MS_OF_WORK = 4;
const LONGEST_REST_MS = 10_000;
/** Asking again would get the same answer. */
const LASTING: RefusalCode[] = ['not_found', 'invalid', 'forbidden'];

/** Calls `listener` at each search and each click on a link, even one to the very same address. */
export function useNavigation(listener: () => void): void {
  useLayoutEffect(() => {
    addEventListener('popstate', listener);
    return () => removeEventListener('popstate', listener);
  }, []);
}

type Schedule = { refreshMs?: number; turn?: number; isHeld?: () => boolean };

/** Loads whenever `path` or `turn` changes or the operator searches, and every `refreshMs` while the tab is in view. */
function useLoader<Value>(
  path: string | undefined,
  load: (path: string) => Promise<Value | Refusal>,
  { refreshMs, turn = 0, isHeld }: Schedule,
): Loaded<Value> {
  const [state, setState] = useState<{ path?: string; round?: string; value?: Value; refusal?: Refusal }>({});
  const [reloads, setReloads] = useState(0);
  const round = `${turn}.${reloads}`;
  const reload = (): void => setReloads((count) => count + 1);
  useNavigation(reload);

  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout>;
    async function refresh(address: string, isFirst: boolean): Promise<void> {
      const startedAt = performance.now();
      const loaded = isFirst || !document.hidden ? await load(address) : undefined;
      if (!wanted) return;
      const answer = isFirst || !isHeld?.() ? loaded : undefined;
      if (answer instanceof Refusal) {
        setState((last) => ({ ...(last.path === path && last), path, round, refusal: answer }));
        if (LASTING.includes(answer.code)) return;
      } else if (answer !== undefined) {
        setState({ path, round, value: answer });
      }
      const workMs = answer instanceof Refusal ? 0 : performance.now() - startedAt;
      const restMs = Math.min(workMs * REST_PER_MS_OF_WORK, LONGEST_REST_MS);
      if (refreshMs) timer = setTimeout(() => void refresh(address, false), Math.max(refreshMs, restMs));
    }
    if (path) void refresh(path, true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, round, refreshMs]);

  const current = state.path === path ? state : {};
  return { ...current, busy: current.round !== round, reload };
}

/** With no path, nothing is loaded. */
export function useResource<Value>(
  path: string | undefined,
  { refreshMs, timeoutMs }: { refreshMs?: number; timeoutMs?: number } = {},
): Loaded<Value> {
  const { api } = useSession();
  return useLoader(path, (address) => api.get<Value>(address, { timeoutMs }), { refreshMs });
}

/** Rows stand still while one of them asks a question, which would vanish if its row left the list. */
const isRowAsking = (): boolean => document.querySelector('td dialog') !== null;

/** It keeps itself up to date. `more` opens `pagesAtOnce` further pages. */
export function useList<Item>(path: string | undefined, { pagesAtOnce = 1 } = {}): Listed<Item> {
  const { api } = useSession();
  const [opened, setOpened] = useState({ path, pages: 1 });
  const pages = opened.path === path ? opened.pages : 1;
  const schedule = { refreshMs: REFRESH_MS, turn: pages, isHeld: isRowAsking };
  const loaded = useLoader(path, (address) => api.list<Item>(address, pages), schedule);
  return { ...loaded, more: () => setOpened({ path, pages: pages + pagesAtOnce }) };
}

/** Enough for a list to choose from. */
const MAX_PAGES_OF_CHOICES = 50;

/** A list in full, read once. */
export function useWholeList<Item>(path: string | undefined): Loaded<Page<Item>> {
  const { api } = useSession();
  return useLoader(path, (address) => api.list<Item>(address, MAX_PAGES_OF_CHOICES), {});
}

export type Query = Record<string, string | undefined>;

/** Leaves out the parameters that are empty. */
export function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value?.trim()) search.set(name, value.trim());
  return search.toString() ? `${path}?${search.toString()}` : path;
}

export const queryOfPage = (): Query => Object.fromEntries(new URLSearchParams(location.search));
