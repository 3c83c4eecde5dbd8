import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { SignIn } from '../parts/sign-in.tsx';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { CodeForm } from './code-form.tsx';

const PARAMETER = 'code';

/** So that sharing the page does not share the code. Until it is used it stays, to come back from the sign-in. */
function forgetCode(): void {
  const address = new URL(location.href);
  address.searchParams.delete(PARAMETER);
  history.replaceState(null, '', address);
}

/** Redeems the code that any page's address may carry. */
export function LinkedCode(): VNode | null {
  const { buyer } = useSite();
  const text = usePageText();
  const [code] = useState(() => new URLSearchParams(location.search).get(PARAMETER));
  if (!code) return null;
  return (
    <div class="card linked-code">
      {buyer ? <CodeForm given={code} onRedeemed={forgetCode} /> : <SignIn label={text.signInForCode} />}
    </div>
  );
}
