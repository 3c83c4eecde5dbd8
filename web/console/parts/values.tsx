import type { VNode } from 'preact';
import { useLanguage } from '../../shared/language.tsx';
import { Link } from '../../shared/router.tsx';
import { withQuery } from '../load.ts';
import { type Text, useText } from '../messages/text.ts';
import { useMay } from '../session.ts';

type State = keyof Text['states'];

const TONES: Partial<Record<State, string>> = {
  open: 'good',
  paid: 'good',
  confirmed: 'good',
  delivered: 'good',
  payment: 'good',
  create: 'good',
  sound: 'good',
  upcoming: 'info',
  pending: 'info',
  share: 'info',
  update: 'info',
  paused: 'warn',
  unpaid: 'warn',
  retrying: 'warn',
  sold_out: 'bad',
  broken: 'bad',
  failed: 'bad',
  refund_due: 'bad',
};

export function Badge({ state, label }: { state: State; label?: string }): VNode {
  const t = useText();
  return <span class={`badge ${TONES[state] ?? ''}`}>{label ?? t.states[state]}</span>;
}

/** To the second, which matters in a flash sale. */
export function Time({ at }: { at: string }): VNode {
  const { locale } = useLanguage();
  const text = new Date(at).toLocaleString(locale, {
    dateStyle: 'medium',
    timeStyle: 'medium',
    hourCycle: 'h23',
  });
  return <time dateTime={at}>{text}</time>;
}

/** An id, linked to its page if it has one that the role may see. */
export function Reference({ kind, id }: { kind: string; id: string }): VNode {
  const may = useMay();
  const pages: Record<string, string | false> = {
    sale: may('read', 'sales') && `/admin/sales/${id}`,
    envelope: may('read', 'envelopes') && `/admin/envelopes/${id}`,
    campaign: may('read', 'envelopes') && `/admin/campaigns/${id}`,
    order: may('read', 'orders') && withQuery('/admin/orders', { orderId: id }),
  };
  const href = pages[kind];
  return <code>{href ? <Link href={href}>{id}</Link> : id}</code>;
}

/** Parts of a total as one bar. The numbers are always beside it, so it is hidden from screen readers. */
export function Meter({ total, parts }: { total: number; parts: [colour: string, size: number][] }): VNode {
  return (
    <div class="meter" aria-hidden="true">
      {parts.map(([colour, size]) => (
        <span
          key={colour}
          style={{ background: `var(${colour})`, width: `${(100 * size) / (total || 1)}%` }}
        />
      ))}
    </div>
  );
}
