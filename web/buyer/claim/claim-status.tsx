import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { RefusalCode } from '../../../core/refusal.ts';
import { useText } from '../text/text.ts';
import type { Progress } from './claim.ts';

type Props = { progress: Progress; refusals: Record<RefusalCode, string>; children?: ComponentChildren };

/** Tells how a claim is going, to the eye and to a screen reader. `children` tell of its result. */
export function ClaimStatus({ progress: { step, refusal }, refusals, children }: Props): VNode {
  const text = useText();
  const region = useRef<HTMLDivElement>(null);
  const tapped = useRef(false);
  useEffect(() => {
    // The button that was pressed may be gone, and the keyboard's place with it.
    if (!step && tapped.current && document.activeElement === document.body) region.current?.focus();
    tapped.current ||= step === 'sending';
  }, [step]);

  return (
    <div class="claim-status" role="status" tabIndex={-1} ref={region}>
      {(step === 'queued' || step === 'reconnecting') && <p class="notice info">{text.stepNotes[step]}</p>}
      {refusal && <p class="notice bad">{refusals[refusal]}</p>}
      {children}
    </div>
  );
}
