import { useEffect, useRef, useState } from 'preact/hooks';
import type { ShownPrice } from '../claim/claim.ts';

/** Long enough to notice a new price and hold back a finger that was on its way. */
const HOLD_MS = 1500;

type PriceChange = {
  /** The price before the last change, until the buyer has tapped at the new one. */
  was: ShownPrice | undefined;
  /** While true, a tap was meant for the old price and must not count. */
  held: boolean;
  /** Starts the hold again, so that a run of taps cannot outlast it. */
  prolong: () => void;
  acknowledge: () => void;
};

export function usePriceChange(price: ShownPrice): PriceChange {
  const [renders, setRenders] = useState(0);
  const render = (): void => setRenders((count) => count + 1);
  const seen = useRef<{ price: ShownPrice; was?: ShownPrice; held?: boolean }>({ price });
  // Not in an effect: the very render that first shows the new price must hold the button.
  if (seen.current.price.priceMinor !== price.priceMinor || seen.current.price.currency !== price.currency)
    seen.current = { price, was: seen.current.price, held: true };
  const change = seen.current;

  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  useEffect(() => {
    if (!change.held) return undefined;
    timer.current = setTimeout(() => {
      change.held = false;
      render();
    }, HOLD_MS);
    return () => clearTimeout(timer.current);
  }, [change, renders]);

  return {
    was: change.was,
    held: change.held === true,
    prolong() {
      // At once: on a busy phone the hold could run out before the next render.
      clearTimeout(timer.current);
      render();
    },
    acknowledge: () => (change.was = undefined),
  };
}
