import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminSale } from '../../../core/api/sales.ts';
import { DEFAULT_MAX_ATTEMPTS } from '../../../core/drop.ts';
import { type Outline, warningsFor } from '../../../core/warnings.ts';
import { resumed } from '../drafts.ts';
import { create, useEdit } from '../edit.ts';
import { useResource } from '../load.ts';
import { timeZone } from '../local-time.ts';
import { currencyField, type Values } from '../parts/form-values.ts';
import type { FormProps } from '../parts/form.tsx';
import { Await, PageHead } from '../parts/page.tsx';
import { RecordForm } from '../parts/record-form.tsx';
import { useSession } from '../session.ts';
import { type Text, useText } from '../text/text.ts';

const HOUR_MS = 3_600_000;
/** So that the start which the form offers does not pass while it is filled in. */
const TIME_TO_FILL_MS = 15 * 60_000;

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
        { name: 'maxAttempts', kind: 'count', hint: text.maxAttempts },
        { name: 'waitlist', kind: 'flag', hint: text.waitlist },
        { name: 'challenge', kind: 'flag', hint: text.challenge },
      ],
    },
  ];
}

/** The API says "no payment" and "no limit" with a null. A window that is left out follows the price. */
const newSaleOf = ({ id: _id, noPayment, ...values }: Values): Values => ({
  ...values,
  maxAttempts: values.maxAttempts ?? null,
  payWithinSeconds: noPayment ? null : values.payWithinSeconds,
});

const outlineOf = ({ stock, startsAt, endsAt, priceMinor, listPriceMinor }: Values): Outline => ({
  stock: Number(stock),
  startsAt: Date.parse(String(startsAt)),
  endsAt: Date.parse(String(endsAt)),
  terms: { priceMinor: Number(priceMinor), listPriceMinor: (listPriceMinor as number | undefined) ?? null },
});

export function NewSale(): VNode {
  const t = useText();
  const { api } = useSession();
  const [initial] = useState((): Values => {
    const nextHour = new Date(Date.now() + TIME_TO_FILL_MS).setMinutes(60, 0, 0);
    return {
      currency: t.common.usualCurrency,
      maxPerBuyer: 1,
      maxAttempts: DEFAULT_MAX_ATTEMPTS,
      mode: 'first_come',
      startsAt: new Date(nextHour).toISOString(),
      endsAt: new Date(nextHour + HOUR_MS).toISOString(),
    };
  });
  return (
    <RecordForm
      kind="sales"
      title={t.sales.create}
      groups={groupsOf(t)}
      initial={initial}
      warnings={(values) => warningsFor(undefined, outlineOf(values), Date.now())}
      save={(values) => create(api, `/api/admin/sales/${values.id}`, newSaleOf(values))}
    />
  );
}

/** A window that nobody chose shows as neither, whatever it comes to at the present price. */
const formValuesOf = ({ earlyAccess: _earlyAccess, ...sale }: AdminSale): Values =>
  sale.payWithinByDefault
    ? { ...sale, payWithinSeconds: null }
    : { ...sale, noPayment: sale.payWithinSeconds === null };

function patchOf({ noPayment, payWithinSeconds, ...changed }: Values, seen: AdminSale): Values {
  if (noPayment === undefined && payWithinSeconds === undefined) return changed;
  const isChosen = Boolean(noPayment) || payWithinSeconds !== null;
  // Null would choose "no payment". The default is asked for beside the window that was shown.
  return isChosen
    ? { ...changed, payWithinByDefault: false, payWithinSeconds: payWithinSeconds ?? null }
    : { ...changed, payWithinByDefault: true, payWithinSeconds: seen.payWithinSeconds };
}

function SaleEditor({ sale }: { sale: AdminSale }): VNode {
  const t = useText();
  const { seen, save } = useEdit('sale', resumed(sale));
  if (sale.calledOff || seen.calledOff)
    return (
      <PageHead title={seen.title} about={t.callOff.final} back={[`/admin/sales/${seen.id}`, seen.id]} />
    );
  const initial = formValuesOf(seen);
  return (
    <RecordForm
      kind="sales"
      id={seen.id}
      title={t.sales.edit}
      groups={groupsOf(t, seen)}
      basis={seen}
      initial={initial}
      warnings={(_values, changed) =>
        warningsFor(outlineOf(initial), outlineOf({ ...initial, ...changed }), Date.now())
      }
      save={(_values, changed) => save(patchOf(changed, seen))}
    />
  );
}

export function EditSale({ id }: { id: string }): VNode {
  const loaded = useResource<AdminSale>(`/api/admin/sales/${id}`);
  return <Await loaded={loaded}>{(sale) => <SaleEditor sale={sale} />}</Await>;
}
