import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { type Subject, wordRefusal } from '../text/refusal-words.ts';
import { useText } from '../text/text.ts';

/** The page may learn of a refusal's cause a moment after the refusal. */
const UNCONFIRMED_MS = 4000;
/** A refusal whose cause the page cannot see, such as a lost connection, is about one tap only. */
const UNKNOWABLE_MS = 20_000;

export function useRefusalWords(subject: Subject = 'sale'): (refusal: Refusal) => string {
  const text = useText();
  const format = useFormat();
  return (refusal) => wordRefusal(text, format, subject, refusal);
}

/** The refusal, until its cause has gone. `causeHolds` is undefined where the page cannot tell. */
export function useWhileTrue(refusal: Refusal | undefined, causeHolds?: boolean): Refusal | undefined {
  const confirmed = useRef<Refusal | undefined>(undefined);
  const outdated = useRef<Refusal | undefined>(undefined);
  const [, setExpired] = useState<Refusal>();
  if (causeHolds) confirmed.current = refusal;
  else if (confirmed.current === refusal) outdated.current = refusal;

  useEffect(() => {
    if (!refusal || causeHolds) return undefined;
    const expire = (): void => setExpired((outdated.current = refusal));
    const timer = setTimeout(expire, causeHolds === false ? UNCONFIRMED_MS : UNKNOWABLE_MS);
    return () => clearTimeout(timer);
  }, [refusal, causeHolds]);
  return outdated.current === refusal ? undefined : refusal;
}

export function Refused({ refusal, subject }: { refusal?: Refusal; subject?: Subject }): VNode | null {
  const words = useRefusalWords(subject);
  return refusal ? <p class="notice bad">{words(refusal)}</p> : null;
}
