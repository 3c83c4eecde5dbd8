import type { VNode } from 'preact';
import { useFormat } from '../../shared/format.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';

/** The way to the shop's sign-in, which leads back to this page. */
export function SignIn({
  label,
  class: look = 'button primary large',
}: {
  label: string;
  class?: string;
}): VNode {
  const { config, lapsed, signInUrl } = useSite();
  const text = useText();
  return (
    <>
      {lapsed && (
        <p class="notice warn" role="alert">
          {text.refusals.unauthenticated}
        </p>
      )}
      {config?.loginUrl && (
        <a class={look} href={signInUrl()}>
          {label}
        </a>
      )}
      {config?.loginUrl === null && <p class="notice">{text.signInAtShop}</p>}
    </>
  );
}

/** A sign-in should outlast the start by as long as a tap is tried and its answer awaited. */
const SPARE_MS = 2 * 60_000;

/** Warns during a countdown that the sign-in will not last until the buyer needs it. */
export function LapseWarning({ startsAt }: { startsAt: string }): VNode | null {
  const { buyer, config, signInUrl } = useSite();
  const { zonedTime } = useFormat();
  const text = useText();
  if (!buyer || buyer.expiresAt > Date.parse(startsAt) + SPARE_MS) return null;
  return (
    <p class="notice warn">
      {text.signInLapses(zonedTime(buyer.expiresAt))}{' '}
      {config?.loginUrl && <a href={signInUrl()}>{text.signInAgain}</a>}
    </p>
  );
}
