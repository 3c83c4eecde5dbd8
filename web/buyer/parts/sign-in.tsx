import type { VNode } from 'preact';
import { signInAddress } from '../session.ts';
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
  const { config, lapsed } = useSite();
  const text = useText();
  return (
    <>
      {lapsed && (
        <p class="notice warn" role="alert">
          {text.refusals.unauthenticated}
        </p>
      )}
      {config?.loginUrl && (
        <a class={look} href={signInAddress(config.loginUrl)}>
          {label}
        </a>
      )}
      {config?.loginUrl === null && <p class="notice">{text.signInAtShop}</p>}
    </>
  );
}
