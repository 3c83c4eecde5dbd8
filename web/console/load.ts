import { useEffect, useState } from 'preact/hooks';
import type { Page } from '../../core/api/fields.ts';
import { Refusal } from '../../core/refusal.ts';
import { useSession } from './session.ts';

/** After a failed refresh there is both: the last good value, and why it is stale. */
export type Loaded<Value> = { value?: Value; refusal?: Refusal; busy: boolean; reload: () => void };

export type Listed<Item> = Loaded<Page<Item>> & { more: () => void };

/** Loads whenever `path` or `turn` changes, and then every `refreshMs` while the tab is in view. */
function useLoader<Value>(
  path: string | undefined,
  load: (path: string) => Promise<Value | Refusal>,
  refreshMs?: number,
  turn = 0,
): Loaded<Value> {
  const [state, setState] = useState<{ path?: string; round?: string; value?: Value; refusal?: Refusal }>({});
  const [reloads, setReloads] = useState(0);
  const round = `${turn}.${reloads}`;

  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout>;
    async function refresh(address: string, isFirst: boolean): Promise<void> {
      const answer = isFirst || !document.hidden ? await load(address) : undefined;
      if (!wanted) return;
      if (answer instanceof Refusal) {
        setState((last) => ({ ...(last.path === path && last), path, round, refusal: answer }));
        if (answer.code === 'not_found') return;
      } else if (answer !== undefined) {
        setState({ path, round, value: answer });
      }
      if (refreshMs) timer = setTimeout(() => void refresh(address, false), refreshMs);
    }
    if (path) void refresh(path, true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, round, refreshMs]);

  const current = state.path === path ? state : {};
  return { ...current, busy: current.round !== round, reload: () => setReloads((count) => count + 1) };
}

/** With no path, nothing is loaded. */
export function useResource<Value>(
  path: string | undefined,
  { refreshMs, timeoutMs }: { refreshMs?: number; timeoutMs?: number } = {},
): Loaded<Value> {
  const { api } = useSession();
  return useLoader(path, (address) => api.get<Value>(address, { timeoutMs }), refreshMs);
}

export function useList<Item>(
  path: string | undefined,
  { refreshMs }: { refreshMs?: number } = {},
): Listed<Item> {
  const { api } = useSession();
  const [opened, setOpened] = useState({ path, pages: 1 });
  const pages = opened.path === path ? opened.pages : 1;
  const loaded = useLoader(path, (address) => api.list<Item>(address, pages), refreshMs, pages);
  return { ...loaded, more: () => setOpened({ path, pages: pages + 1 }) };
}

/** Leaves out the parameters that are empty. */
export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value?.trim()) search.set(name, value.trim());
  return search.toString() ? `${path}?${search.toString()}` : path;
}

export const queryOfPage = (): Record<string, string | undefined> =>
  Object.fromEntries(new URLSearchParams(location.search));
