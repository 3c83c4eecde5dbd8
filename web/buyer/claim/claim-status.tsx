import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Messages } from '../text/catalogues.ts';
import { useText } from '../text/text.ts';
import type { Step } from './claim.ts';

export const hasNote = (step?: Step): step is keyof Messages['stepNotes'] =>
  step !== undefined && ['queued', 'reconnecting', 'slowed', 'asking'].includes(step);

/** Tells how a claim is going, to the eye and to a screen reader. `children` tell of its result. */
export function ClaimStatus({ step, children }: { step?: Step; children?: ComponentChildren }): VNode {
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
      {hasNote(step) && <p class="notice info">{text.stepNotes[step]}</p>}
      {children}
    </div>
  );
}
