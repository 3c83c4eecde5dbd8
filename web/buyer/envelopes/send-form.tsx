import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Envelope, UserEnvelopeInput } from '../../../core/api/envelopes.ts';
import { CURRENCIES, toMajor, toMinor } from '../../../core/money.ts';
import { useFormat } from '../../shared/format.ts';
import { navigate } from '../../shared/router.tsx';
import { useCall } from '../own/use-call.ts';
import { useInView } from '../parts/in-view.ts';
import { useRefusalWords } from '../parts/refused.tsx';
import { randomKey } from '../random-key.ts';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';

type Draft = {
  amount: string;
  currency: string;
  shares: string;
  split: 'random' | 'equal';
  greeting: string;
};
type Fault = { field: keyof Draft; message: string };

export function SendForm({
  maxMinor,
  onlyCurrency,
}: {
  maxMinor: number;
  onlyCurrency: string | null;
}): VNode {
  const { api } = useSite();
  const { money } = useFormat();
  const text = usePageText();
  const [draft, setDraft] = useState<Draft>({
    amount: '',
    currency: onlyCurrency ?? 'CNY',
    shares: '',
    split: 'random',
    greeting: '',
  });
  const [isChecked, setChecked] = useState(false);
  const { busy, refusal, make } = useCall();
  const words = useRefusalWords('envelope');
  // One key for one draft: sending it again after a lost reply makes no second envelope.
  const idempotencyKey = useMemo(randomKey, [draft]);
  const { currency, split } = draft;

  function read(): UserEnvelopeInput | Fault {
    // A phone's decimal keypad may offer only a comma. "1,000" stays a fault: it must never become 1.
    const amountMinor = toMinor(draft.amount.trim().replace(/,(?=\d{1,2}$)/, '.'), currency);
    const shares = /^\d+$/.test(draft.shares.trim()) ? Number(draft.shares) : 0;
    if (!amountMinor) return { field: 'amount', message: text.badAmount(toMajor(8800, currency)) };
    if (amountMinor > maxMinor) return { field: 'amount', message: text.tooMuch(money(maxMinor, currency)) };
    if (shares < 1) return { field: 'shares', message: text.badShares };
    if (shares > amountMinor) return { field: 'shares', message: text.tooManyShares(money(1, currency)) };
    return { amountMinor, currency, shares, split, greeting: draft.greeting.trim() || null };
  }

  // Worked out anew with each key, so that a fault is named only while it is there.
  const body = read();
  const fault = isChecked && 'message' in body ? body : undefined;
  const message = fault?.message ?? (refusal && words(refusal));
  const submit = useInView<HTMLButtonElement>(message !== undefined && 'a message');

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    setChecked(true);
    if ('message' in body) return;
    const headers = { 'Idempotency-Key': idempotencyKey };
    const envelope = await make(() => api.call<Envelope>('POST', '/api/envelopes', { body, headers }));
    if (envelope) navigate(`/envelopes/${envelope.id}`);
  }

  const bind = (field: keyof Draft): object => ({
    class: 'input',
    value: draft[field],
    'aria-invalid': fault?.field === field,
    onInput: (event: { currentTarget: { value: string } }) =>
      setDraft({ ...draft, [field]: event.currentTarget.value }),
  });
  return (
    <form class="card send-form" onSubmit={send}>
      <h2>{text.sendTitle}</h2>
      <label class="field">
        {text.amount}
        <input
          {...bind('amount')}
          inputMode="decimal"
          autocomplete="off"
          placeholder={toMajor(0, currency)}
        />
      </label>
      <label class="field">
        {text.currency}
        <select {...bind('currency')} disabled={onlyCurrency !== null}>
          {CURRENCIES.map((code) => (
            <option key={code}>{code}</option>
          ))}
        </select>
      </label>
      <label class="field wide">
        {text.shareCount}
        <input {...bind('shares')} inputMode="numeric" autocomplete="off" />
      </label>
      <fieldset class="choices wide">
        <legend>{text.split}</legend>
        {(['random', 'equal'] as const).map((way) => (
          <label key={way} class="chip">
            <input
              type="radio"
              name="split"
              checked={way === split}
              onChange={() => setDraft({ ...draft, split: way })}
            />
            {text.splits[way]}
          </label>
        ))}
      </fieldset>
      <label class="field wide">
        {text.greeting}
        <input {...bind('greeting')} maxLength={200} placeholder={text.defaultGreeting} />
      </label>
      {message && (
        <p class="notice bad wide" role="alert">
          {message}
        </p>
      )}
      <button type="submit" class="button primary large wide" aria-disabled={busy} ref={submit}>
        {text.send}
      </button>
      <p class="hint wide">{text.sendTerms}</p>
    </form>
  );
}
