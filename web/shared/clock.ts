import { useEffect, useState } from 'preact/hooks';
import { Refusal } from '../../core/refusal.ts';
import { Api } from './api.ts';

/** A reading that took longer is repeated, because the clock may lag by as much. */
const GOOD_ROUND_TRIP_MS = 250;
const MAX_READINGS = 3;

/** The server's time, whatever the device's clock says. It may lag by one trip, but never runs ahead. */
export class ServerClock {
  #offsetMs = 0;
  /** The device's clock less its uptime, at the last sync. It moves when the device sleeps or its clock is set. */
  #bootedAt = Number.NaN;
  #syncing = false;

  now(): number {
    return Date.now() + this.#offsetMs;
  }

  /** Keeps the clock right from now on. Resolves after the first attempt, successful or not. */
  async start(): Promise<void> {
    setInterval(() => {
      if (!(Math.abs(Date.now() - performance.now() - this.#bootedAt) < 1000)) void this.#sync();
    }, 2000);
    await this.#sync();
  }

  async #sync(): Promise<void> {
    if (this.#syncing) return;
    this.#syncing = true;
    let bestMs = Number.POSITIVE_INFINITY;
    for (let reading = 0; reading < MAX_READINGS && bestMs > GOOD_ROUND_TRIP_MS; reading++) {
      const sentAt = performance.now();
      const time = await new Api().get<{ now: string }>('/api/time', { cache: 'no-store' });
      if (time instanceof Refusal) break;
      const roundTripMs = performance.now() - sentAt;
      if (roundTripMs >= bestMs) continue;
      bestMs = roundTripMs;
      this.#offsetMs = new Date(time.now).getTime() - Date.now();
      this.#bootedAt = Date.now() - performance.now();
    }
    this.#syncing = false;
  }
}

/** The server's time. Renders again each second, in step with `target` so that its countdown ends on time. */
export function useNow(clock: ServerClock, target = 0): number {
  const [ticks, setTicks] = useState(0);
  const now = clock.now();
  useEffect(() => {
    const tick = (): void => setTicks(ticks + 1);
    const timer = setTimeout(tick, now + ((((target - now) % 1000) + 1000) % 1000 || 1000) - clock.now());
    // Timers are slowed in a hidden tab.
    document.addEventListener('visibilitychange', tick);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', tick);
    };
  }, [clock, target, ticks]);
  return now;
}
