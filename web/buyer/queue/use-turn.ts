import { useEffect, useRef } from 'preact/hooks';
import type { Sale } from '../../../core/api/sales.ts';
import type { Claim } from '../claim/claim.ts';
import { jittered, sleep } from '../retry.ts';
import { followMsOf, isFarBack, isOvertaken, spreadMsOf } from './place.ts';

/**
 * Asks for a waiting buyer's result once the public sale shows that it has changed. Unlike every other watch it goes
 * on in a hidden tab, which is where most people wait.
 */
export function useTurn(claim: Claim, sale: Sale, reloadSale: () => unknown): void {
  const { result } = claim.progress;
  const latest = useRef({ sale, reloadSale });
  latest.current = { sale, reloadSale };
  const isWaiting = sale.mode === 'queue' && (result.status === 'entered' || result.status === 'waiting');
  const isDue = isWaiting && (isOvertaken(result, sale) || (claim.isBehind && isFarBack(result, sale)));

  const followMs = followMsOf(sale);
  useEffect(() => {
    if (!isWaiting) return undefined;
    const follow = (): unknown => document.hidden && latest.current.reloadSale();
    const timer = setInterval(follow, jittered(followMs));
    return () => clearInterval(timer);
  }, [isWaiting, followMs]);

  useEffect(() => {
    const watch = { isOn: isDue };
    async function ask(): Promise<void> {
      await sleep(Math.random() * spreadMsOf(result, sale));
      while (watch.isOn) {
        await claim.refresh();
        await sleep(jittered(followMsOf(latest.current.sale)));
      }
    }
    if (isDue) void ask();
    return () => (watch.isOn = false);
  }, [isDue, result.status]);
}
