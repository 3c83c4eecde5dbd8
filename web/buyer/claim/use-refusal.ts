import type { Refusal, RefusalCode } from '../../../core/refusal.ts';
import { useWhileTrue } from '../parts/refused.tsx';
import type { Progress } from './claim.ts';

/** For each refusal whose cause the page can see, whether that is so now. */
type Causes = Partial<Record<RefusalCode, boolean>>;

/** A claim's last refusal while it is true, and while no obstacle says the same. `state` is that of its drop. */
export function useRefusal(
  { refusal, obstacle }: Progress,
  state: string,
  more?: Causes,
): Refusal | undefined {
  const causes: Causes = {
    not_started: state === 'upcoming',
    paused: state === 'paused',
    sold_out: state === 'sold_out',
    ended: state === 'ended' || state === 'cancelled',
    ...more,
    ...(obstacle && { [obstacle]: true }),
  };
  const shown = useWhileTrue(refusal, refusal && causes[refusal.code]);
  return shown?.code === obstacle ? undefined : shown;
}
