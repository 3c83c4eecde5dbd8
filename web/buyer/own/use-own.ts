import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Claim, holds } from '../claim/claim.ts';
import { FRONT_OF_LINE } from '../queue/place.ts';
import { usePolling } from '../resource.ts';
import { useSite } from '../site.tsx';
import { POLL_MS, useStream, useSummons } from '../use-stream.ts';

const BACK_OF_LINE_MS = 10_000;

export const placeWatchMs = (position: number): number =>
  position <= FRONT_OF_LINE ? POLL_MS.closely : BACK_OF_LINE_MS;

type Watch = {
  /** False while the buyer has nothing here, so that a crowd without a stream does not ask for nothing. */
  atStake?: boolean;
  /** For what changes without the stream telling. */
  everyMs?: number;
  /** Asks nothing of the servers until the buyer acts. */
  resting?: boolean;
};

/** Calls `read` whenever something of the buyer's may have changed: here, in another tab, or at the shop. */
export function useOwn(
  read: (by?: Claim) => unknown,
  { atStake = true, everyMs, resting }: Watch = {},
): void {
  const { own, buyer } = useSite();
  const latest = useRef(read);
  latest.current = read;
  const summon = useSummons(read);
  const isOn = buyer !== undefined && !resting;
  const health = useStream(summon, (event) => event.name === 'yours' && summon(event.data.withinMs), isOn);
  const mustAsk = health === 'down' || (health === 'crowded' && atStake);
  usePolling(
    read,
    isOn ? Math.min(mustAsk ? POLL_MS.closely : POLL_MS.rarely, everyMs ?? Infinity) : undefined,
  );
  useEffect(() => own.onOutdated((by) => latest.current(by)), [own]);
}

/** Renders the component again whenever any claim's progress changes. */
export function useProgress(): void {
  const { own } = useSite();
  const [, setChanges] = useState(0);
  useLayoutEffect(() => own.onProgress(() => setChanges((count) => count + 1)), [own]);
}

type ClaimWatch = {
  /** The first read waits for a random part of this. */
  spreadMs?: number;
  /** While this holds, nothing is asked and no stream is held. */
  rests?: (claim: Claim) => boolean;
};

/** The signed-in buyer's claim on a drop, kept true. */
export function useClaim(drop: string, { spreadMs = 0, rests }: ClaimWatch = {}): Claim {
  const claim = useSite().own.claimOn(drop);
  useProgress();
  useLayoutEffect(() => claim.show(Math.random() * spreadMs), [claim]);
  const { result, elsewhere } = claim.progress;
  const placeMs = result.status === 'waiting' ? placeWatchMs(result.position) : undefined;
  useOwn((by) => by !== claim && claim.refresh(), {
    atStake: holds(result) || elsewhere !== undefined,
    everyMs: claim.isBehind ? POLL_MS.closely : placeMs,
    resting: rests?.(claim),
  });
  return claim;
}
