import type { VNode } from 'preact';
import { useNow } from '../../shared/clock.ts';
import { durationOf } from '../../shared/format.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';

export function Countdown({ label, to }: { label: string; to: string }): VNode {
  const text = useText();
  const target = Date.parse(to);
  const { days, hours, minutes, seconds } = durationOf(target - useNow(useSite().clock, target));
  return (
    <span class="countdown" role="timer">
      <span>{label}</span>{' '}
      <time dateTime={to}>
        {days > 0 && <b>{text.days(days)}</b>} <b>{hours}</b>:<b>{minutes}</b>:<b>{seconds}</b>
      </time>
    </span>
  );
}
