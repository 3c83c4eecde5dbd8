import { useEffect, useRef, useState } from 'preact/hooks';
import { useSite } from './site.tsx';
import type { Health, StreamEvent } from './stream.ts';

/** How often a page asks: without a stream, and beside one, in case its news has left something out. */
export const POLL_MS = { closely: 1800, rarely: 30_000 };
/** A server may answer from memory that is this old. */
const SETTLE_MS = 500;

/** Has the page read again at a random moment within this time. Calls that come meanwhile are served by that read. */
export type Summon = (withinMs: number) => void;

export function useSummons(read: () => unknown): Summon {
  const latest = useRef(read);
  latest.current = read;
  const due = useRef<{ timer: ReturnType<typeof setTimeout>; withinMs: number } | undefined>(undefined);
  useEffect(() => () => clearTimeout(due.current?.timer), []);

  function run(): void {
    due.current = undefined;
    // A hidden tab reads on its return.
    if (!document.hidden) latest.current();
  }
  return (withinMs) => {
    if (due.current && due.current.withinMs <= withinMs) return;
    clearTimeout(due.current?.timer);
    due.current = { withinMs, timer: setTimeout(run, SETTLE_MS + Math.random() * withinMs) };
  };
}

/** Listens while `wanted`. It summons whenever events may have been missed, or an operator has changed something. */
export function useStream(summon: Summon, onEvent: (event: StreamEvent) => void, wanted = true): Health {
  const { stream } = useSite();
  const [, setHealth] = useState(stream.health);
  const latest = useRef(onEvent);
  latest.current = onEvent;
  useEffect(() => {
    if (!wanted) return undefined;
    return stream.listen({
      health(health) {
        setHealth(health);
        if (health === 'live') summon(stream.spreadMs);
      },
      event(event) {
        if (event.name === 'changed') summon(event.data.withinMs);
        latest.current(event);
      },
    });
  }, [stream, wanted]);
  return wanted ? stream.health : 'down';
}
