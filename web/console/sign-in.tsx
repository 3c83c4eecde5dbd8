import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Refusal } from '../../core/refusal.ts';
import { LanguageSwitch } from '../shared/language.tsx';
import { useTitle } from '../shared/router.tsx';
import { Brand } from './parts/icons.tsx';
import { RefusalNotice } from './parts/page.tsx';
import { useText } from './text/text.ts';

type Props = { refusal: Refusal | undefined; onSubmit: (key: string) => Promise<void> };

export function SignIn({ refusal, onSubmit }: Props): VNode {
  const t = useText();
  const [key, setKey] = useState('');
  const [busy, setBusy] = useState(false);
  useTitle(t.signIn.title);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    setBusy(true);
    await onSubmit(key.trim());
    setBusy(false);
  }

  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <div class="spread">
          <Brand />
          <LanguageSwitch />
        </div>
        <h1>{t.signIn.title}</h1>
        <label class="field">
          {t.signIn.key}
          <input
            class="input"
            type="password"
            autocomplete="current-password"
            required
            value={key}
            onInput={(event) => setKey(event.currentTarget.value)}
          />
        </label>
        {!busy &&
          (refusal?.code === 'forbidden' ? (
            <p class="notice bad" role="alert">
              {t.signIn.monitor}
            </p>
          ) : (
            <RefusalNotice refusal={refusal} />
          ))}
        <button type="submit" class="button primary" disabled={busy}>
          {t.signIn.submit}
        </button>
        <p class="hint">{t.signIn.hint}</p>
      </form>
    </main>
  );
}
