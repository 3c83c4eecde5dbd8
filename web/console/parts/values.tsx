import type { VNode } from 'preact';
import { useLanguage } from '../../shared/language.tsx';
import { Link } from '../../shared/router.tsx';
import { withQuery } from '../load.ts';
import { useMay } from '../session.ts';
import { labelOf, type Text, useText } from '../text/text.ts';
import type { EarlyStart } from './form-values.ts';
import type { Fact } from './page.tsx';

type State = keyof Text['states'];

const TONES: Partial<Record<State, string>> = {
  open: 'good',
  paid: 'good',
  confirmed: 'good',
  delivered: 'good',
  payment: 'good',
  create: 'good',
  sound: 'good',
  refunded: 'good',
  upcoming: 'info',
  entered: 'info',
  waiting: 'info',
  pending: 'info',
  share: 'info',
  update: 'info',
  paused: 'warn',
  unpaid: 'warn',
  retrying: 'warn',
  sold_out: 'bad',
  called_off: 'bad',
  broken: 'bad',
  failed: 'bad',
  refund_due: 'bad',
};

export function Badge({ state, label }: { state: State; label?: string }): VNode {
  const t = useText();
  return <span class={`badge ${TONES[state] ?? ''}`}>{label ?? t.states[state]}</span>;
}

/** Writes an instant to the second, which matters in a flash sale. */
export function useTime(): (at: string) => string {
  const { language, locale } = useLanguage();
  // Chinese dates in digits are year first, and so as plain as the longer form.
  const dateStyle = language === 'zh' ? 'short' : 'medium';
  return (at) => new Date(at).toLocaleString(locale, { dateStyle, timeStyle: 'medium', hourCycle: 'h23' });
}

export function Time({ at }: { at: string }): VNode {
  return <time dateTime={at}>{useTime()(at)}</time>;
}

/** What is stopped for good ends at that moment, which may be before it was to start. */
export function periodFacts(
  t: Text,
  { startsAt, endsAt }: { startsAt: string; endsAt: string },
  isStopped: boolean,
): Fact[] {
  return [
    [isStopped && endsAt <= startsAt ? t.common.wasToStart : t.fields.startsAt, <Time at={startsAt} />],
    [isStopped ? t.common.stoppedAt : t.fields.endsAt, <Time at={endsAt} />],
  ];
}

/** An id, linked to its page if it has one that the role may see. */
export function Reference({ kind, id }: { kind: string; id: string }): VNode {
  const may = useMay();
  const pages: Record<string, string | false> = {
    sale: may('read', 'sales') && `/admin/sales/${id}`,
    envelope: may('read', 'envelopes') && `/admin/envelopes/${id}`,
    campaign: may('read', 'envelopes') && `/admin/campaigns/${id}`,
    audience: may('read', 'audiences') && `/admin/audiences/${id}`,
    buyer: may('read', 'orders') && withQuery('/admin/blocks', { userId: id }),
    order: may('read', 'orders') && withQuery('/admin/orders', { orderId: id }),
  };
  const href = pages[kind];
  return <code>{href ? <Link href={href}>{id}</Link> : id}</code>;
}

export function EarlyAccess({ starts }: { starts: EarlyStart[] }): VNode {
  return (
    <>
      {starts.map(({ audience, startsAt }, index) => (
        <span key={index}>
          {index > 0 && '; '}
          <Reference kind="audience" id={audience} /> <Time at={startsAt} />
        </span>
      ))}
    </>
  );
}

/** `sale:<id>` and the like. */
export function Subject({ subject }: { subject: string }): VNode {
  const t = useText();
  const [kind = '', ...id] = subject.split(':');
  if (subject === 'event:*') return <>{t.webhooks.allFailing}</>;
  return (
    <>
      <p class="hint">{labelOf(t.kinds, kind)}</p>
      <Reference kind={kind} id={id.join(':')} />
    </>
  );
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
