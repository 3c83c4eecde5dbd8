import { useRef, useState } from 'preact/hooks';
import { Refusal } from '../../../core/refusal.ts';
import { useWhileTrue } from '../parts/refused.tsx';
import { useSite } from '../site.tsx';

type Call = {
  busy: boolean;
  refusal: Refusal | undefined;
  /** Gives the answer, unless it was refused or another call is still on its way. */
  make: <Answer>(call: () => Promise<Answer | Refusal>) => Promise<Answer | undefined>;
};

/** A call by which the buyer changes something of their own, one at a time. Every page then reads again. */
export function useCall(): Call {
  const { own } = useSite();
  const [state, setState] = useState<'busy' | Refusal>();
  const isBusy = useRef(false);

  async function make<Answer>(call: () => Promise<Answer | Refusal>): Promise<Answer | undefined> {
    if (isBusy.current) return undefined;
    isBusy.current = true;
    setState('busy');
    const answer = await call();
    await own.acted();
    isBusy.current = false;
    setState(answer instanceof Refusal ? answer : undefined);
    return answer instanceof Refusal ? undefined : answer;
  }
  return { busy: state === 'busy', refusal: useWhileTrue(state === 'busy' ? undefined : state), make };
}
