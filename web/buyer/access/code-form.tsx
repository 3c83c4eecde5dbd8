import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Audience } from '../../../core/api/audiences.ts';
import { useCall } from '../own/use-call.ts';
import { Refused } from '../parts/refused.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';

type Props = {
  /** A code that came with a link, and is tried at once. */
  given?: string;
  onRedeemed?: () => void;
};

export function CodeForm({ given, onRedeemed }: Props): VNode {
  const { api } = useSite();
  const text = useText();
  const [code, setCode] = useState(given ?? '');
  const [joined, setJoined] = useState<Audience>();
  const { busy, refusal, make } = useCall();

  async function redeem(event?: Event): Promise<void> {
    event?.preventDefault();
    const audience = await make(() => api.call<Audience>('POST', '/api/codes', { body: { code } }));
    setJoined(audience);
    if (!audience) return;
    setCode('');
    onRedeemed?.();
  }
  useEffect(() => {
    if (given) void redeem();
  }, []);

  return (
    <form class="code-form" onSubmit={redeem}>
      {!(given && joined) && (
        <>
          <label class="field">
            {text.haveCode}
            <input
              class="input"
              value={code}
              onInput={(event) => setCode(event.currentTarget.value)}
              required
              maxLength={64}
              autocomplete="off"
              autocapitalize="characters"
              spellcheck={false}
            />
          </label>
          <button type="submit" class="button" aria-disabled={busy}>
            {text.useCode}
          </button>
        </>
      )}
      <div class="claim-status" role="status">
        <Refused refusal={refusal} subject="code" />
        {joined && <p class="notice good">{text.codeAccepted(joined.title)}</p>}
      </div>
    </form>
  );
}
