import { useEffect, useRef, useState } from 'preact/hooks';
import type { StreamEvents } from '../../core/api/stream.ts';
import { Refusal } from '../../core/refusal.ts';
import { type Resource, useResource } from './resource.ts';
import { jittered } from './retry.ts';
import { useSite } from './site.tsx';

const POLL_MS = 2500;
/** Beside a stream, polling only brings what events leave out, such as a new title. */
const POLL_BESIDE_STREAM_MS = 30_000;
/** How much older than the stream a cached answer may be. */
const CACHED_MS = 3000;

type Source<Data, Name extends keyof StreamEvents> = {
  load: () => Promise<Data | Refusal>;
  key?: unknown;
  event: Name;
  apply: (data: Data, event: StreamEvents[Name]) => Data;
  /** Whether an event hints at more than it tells, such as a sale that is new. */
  hintsAtMore?: (data: Data, event: StreamEvents[Name]) => boolean;
};

export type Live<Data> = Resource<Data> & {
  /** Applies what a refusal told, and keeps it until no cache can hold an older answer. */
  correct: (change: (data: Data) => Data) => void;
};

/** A resource that the stream keeps current, or polling while there is no stream. */
export function useLive<Data, Name extends keyof StreamEvents>(source: Source<Data, Name>): Live<Data> {
  const { stream } = useSite();
  const [connected, setConnected] = useState(false);
  const [behind, setBehind] = useState(false);
  const latest = useRef(new Map<string, { at: number; change: (data: Data) => Data }>());

  async function load(): Promise<Data | Refusal> {
    setBehind(false);
    const since = performance.now() - CACHED_MS;
    const answer = await source.load();
    if (answer instanceof Refusal) return answer;
    const newer = [...latest.current.values()].filter(({ at }) => at > since);
    return newer.reduce<Data>((data, { change }) => change(data), answer);
  }
  const everyMs = (): number => (connected && !behind ? POLL_BESIDE_STREAM_MS : POLL_MS);
  const resource = useResource(load, { key: source.key, everyMs });

  useEffect(
    () =>
      stream.listen({
        connected(isConnected) {
          setConnected(isConnected);
          // What changed while there was no stream is in no event.
          setBehind(true);
        },
        event(name, data) {
          if ((name as string) !== source.event) return;
          const event = data as StreamEvents[Name];
          latest.current.set(event.id, {
            at: performance.now(),
            change: (current) => source.apply(current, event),
          });
          resource.update((current) => {
            if (source.hintsAtMore?.(current, event)) setBehind(true);
            return source.apply(current, event);
          });
        },
      }),
    [stream],
  );

  function correct(change: (data: Data) => Data): void {
    // No id has a space, so no event takes this one's place.
    latest.current.set('a correction', { at: performance.now(), change });
    resource.update(change);
    void resource.reload();
    setTimeout(resource.reload, jittered(CACHED_MS));
  }

  return { ...resource, correct };
}
