import { useRef } from 'preact/hooks';
import type { StreamEvents } from '../../core/api/stream.ts';
import { Refusal } from '../../core/refusal.ts';
import { type Resource, useResource } from './resource.ts';
import { jittered } from './retry.ts';
import { useSite } from './site.tsx';
import { POLL_MS, useStream, useSummons } from './use-stream.ts';

/** How much older than the stream a cached answer may be. */
const CACHED_MS = 3000;
/** Enough loads to outlast a cache. What an event hints at may also be on no page that is shown. */
const LOADS_PER_HINT = 3;
/** No event tells of some things that come to exist, such as an envelope outside a campaign. */
const MISSING_MS = 10_000;

type Source<Data, Name extends 'sale' | 'campaign'> = {
  load: () => Promise<Data | Refusal>;
  key?: unknown;
  event: Name;
  apply: (data: Data, event: StreamEvents[Name]) => Data;
  /** Whether an event hints at more than it tells, such as a new title. There is no data while none is found. */
  hintsAtMore?: (data: Data | undefined, event: StreamEvents[Name]) => boolean;
  /** Whether this changes without any event, so that it has to be polled. */
  isPrivate?: (data: Data) => boolean;
  /** Does without the stream. */
  onlyPolls?: boolean;
  /** How often to poll instead, for data whose readers are too many for a stream each. None is opened before that is known. */
  crowdMs?: (data: Data) => number | undefined;
};

export type Live<Data> = Resource<Data> & {
  /** Applies what a refusal told, and keeps it until no cache can hold an older answer. */
  correct: (change: (data: Data) => Data) => void;
};

type News<Data> = { at: number; change: (data: Data) => Data; weigh?: (data: Data | undefined) => void };

/** A resource that the stream keeps current, or polling while there is no stream. */
export function useLive<Data, Name extends 'sale' | 'campaign'>(source: Source<Data, Name>): Live<Data> {
  const { stream } = useSite();
  const latest = useRef(new Map<string, News<Data>>());
  const loadsFor = useRef(new Map<string, number>());

  async function load(): Promise<Data | Refusal> {
    const since = performance.now() - CACHED_MS;
    const answer = await source.load();
    for (const [id, loads] of loadsFor.current) loadsFor.current.set(id, loads + 1);
    const newer = [...latest.current.values()].filter(({ at }) => at > since);
    for (const { weigh } of newer) weigh?.(answer instanceof Refusal ? undefined : answer);
    return answer instanceof Refusal
      ? answer
      : newer.reduce<Data>((data, { change }) => change(data), answer);
  }

  function hear(event: StreamEvents[Name]): void {
    const id = 'envelope' in event ? event.envelope.id : event.id;
    const change = (data: Data): Data => source.apply(data, event);
    function weigh(data: Data | undefined): void {
      if (!source.hintsAtMore?.(data, event)) return void loadsFor.current.delete(id);
      const loads = loadsFor.current.get(id) ?? 0;
      loadsFor.current.set(id, loads);
      if (loads < LOADS_PER_HINT) summon(stream.spreadMs);
    }
    latest.current.set(id, { at: performance.now(), change, weigh });
    weigh(resource.data);
    resource.update(change);
  }

  const summon = useSummons(() => resource.reload());
  const resource: Resource<Data> = useResource(load, {
    key: source.key,
    everyMs: (data) =>
      source.crowdMs?.(data) ??
      (!source.onlyPolls && stream.health === 'live' && !source.isPrivate?.(data)
        ? POLL_MS.rarely
        : POLL_MS.closely),
    missingMs: source.onlyPolls || stream.health === 'down' ? POLL_MS.closely : MISSING_MS,
  });
  const { data, refusal } = resource;
  const mayBeCrowd = source.crowdMs && (data ? source.crowdMs(data) !== undefined : !refusal);
  useStream(
    summon,
    (event) => event.name === source.event && hear(event.data as StreamEvents[Name]),
    !source.onlyPolls && !mayBeCrowd,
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
