import type { VNode } from 'preact';
import type { AdminSale } from '../../../core/api/sales.ts';
import { useResource } from '../load.ts';
import { timeZone } from '../local-time.ts';
import type { FormProps } from '../parts/form.tsx';
import { currencyField, type Values } from '../parts/form-values.ts';
import { Await } from '../parts/page.tsx';
import { RecordForm } from '../parts/record-form.tsx';
import { useSession } from '../session.ts';
import { type Text, useText } from '../text/text.ts';
import { amendSale } from './amend-sale.ts';

const HOUR_MS = 3_600_000;

function groupsOf(t: Text, sale?: AdminSale): FormProps['groups'] {
  const text = t.saleForm;
  const taken = sale ? sale.sold + sale.queued : 0;
  const locked = taken > 0;
  return [
    {
      title: text.product,
      about: text.productAbout,
      fields: [
        { name: 'title', kind: 'text', required: true },
        !sale && { name: 'id', kind: 'id', required: true, hint: t.form.id },
        { name: 'sku', kind: 'text', hint: text.sku },
        { name: 'imageUrl', kind: 'text', hint: text.imageUrl },
        { name: 'description', kind: 'paragraph' },
      ],
    },
    {
      title: text.price,
      about: locked ? text.locked : text.priceAbout,
      fields: [
        { name: 'priceMinor', kind: 'money', required: true, locked },
        currencyField(locked),
        { name: 'listPriceMinor', kind: 'money', hint: text.listPrice },
        { name: 'stock', kind: 'count', required: true, hint: text.stock(taken) },
        { name: 'maxPerBuyer', kind: 'count', required: true },
      ],
    },
    {
      title: text.schedule,
      about: t.shell.timesIn(timeZone()),
      fields: [
        { name: 'startsAt', kind: 'time', required: true, locked },
        { name: 'endsAt', kind: 'time', required: true },
        { name: 'visibleAt', kind: 'time', hint: text.visibleAt },
      ],
    },
    {
      title: text.payment,
      about: text.paymentAbout,
      fields: [
        { name: 'noPayment', kind: 'flag', hint: text.noPayment },
        { name: 'payWithinSeconds', kind: 'count', unless: 'noPayment', hint: text.payWithin },
      ],
    },
    {
      title: text.fairness,
      about: text.fairnessAbout,
      fields: [
        { name: 'mode', kind: 'choice', choices: Object.entries(t.modes), locked, hint: text.mode },
        { name: 'groupId', kind: 'id', locked, hint: text.groupId },
        { name: 'admitPerSecond', kind: 'count', hint: text.admitPerSecond },
        { name: 'waitlist', kind: 'flag', hint: text.waitlist },
        { name: 'challenge', kind: 'flag', hint: text.challenge },
      ],
    },
  ];
}

/** The API says "no payment window" with a null. */
const bodyOf = ({ id: _id, noPayment, ...values }: Values): Values =>
  noPayment ? { ...values, payWithinSeconds: null } : values;

export function NewSale(): VNode {
  const t = useText();
  const { api } = useSession();
  const nextHour = new Date().setMinutes(60, 0, 0);
  const initial = {
    currency: t.common.usualCurrency,
    maxPerBuyer: 1,
    mode: 'first_come',
    startsAt: new Date(nextHour).toISOString(),
    endsAt: new Date(nextHour + HOUR_MS).toISOString(),
  };
  return (
    <RecordForm
      kind="sales"
      title={t.sales.create}
      groups={groupsOf(t)}
      initial={initial}
      save={(values) => api.call('PUT', `/api/admin/sales/${values.id}`, { body: bodyOf(values) })}
    />
  );
}

export function EditSale({ id }: { id: string }): VNode {
  const t = useText();
  const { api } = useSession();
  return (
    <Await loaded={useResource<AdminSale>(`/api/admin/sales/${id}`)}>
      {(sale) => (
        <RecordForm
          kind="sales"
          id={id}
          title={t.sales.edit}
          groups={groupsOf(t, sale)}
          initial={{ ...sale, noPayment: sale.payWithinSeconds === null }}
          save={(_values, changed) => amendSale(api, id, () => bodyOf(changed))}
        />
      )}
    </Await>
  );
}
