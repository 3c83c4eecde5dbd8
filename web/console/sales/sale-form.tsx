import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type AdminSale, MODES_OF } from '../../../core/api/sales.ts';
import { DEFAULT_MAX_ATTEMPTS } from '../../../core/drop.ts';
import { type Outline, warningsFor } from '../../../core/warnings.ts';
import { resumed } from '../drafts.ts';
import { create, useEdit } from '../edit.ts';
import { useResource } from '../load.ts';
import type { Values } from '../parts/form-values.ts';
import { Await, PageHead } from '../parts/page.tsx';
import { RecordForm } from '../parts/record-form.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { useSaleFields } from './sale-fields.ts';

const HOUR_MS = 3_600_000;
/** So that the start which the form offers does not pass while it is filled in. */
const TIME_TO_FILL_MS = 15 * 60_000;

/** The API says "no payment" and "no limit" with a null. A window that is left out follows the price. */
const newSaleOf = ({ id: _id, noPayment, ...values }: Values): Values => ({
  ...values,
  maxAttempts: values.maxAttempts ?? null,
  payWithinSeconds: noPayment ? null : values.payWithinSeconds,
});

const outlineOf = ({ stock, startsAt, endsAt, priceMinor, listPriceMinor }: Values): Outline => ({
  stock: Number(stock),
  startsAt: Date.parse(startsAt as string),
  endsAt: Date.parse(endsAt as string),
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
      groups={useSaleFields()}
      initial={({ mode }) => ({ ...initial, waitlist: mode === 'raffle' })}
      warnings={(values) => warningsFor(undefined, outlineOf(values), Date.now())}
      save={(values) => create(api, `/api/admin/sales/${values.id as string}`, newSaleOf(values))}
    />
  );
}

/** A window that nobody chose shows as neither, whatever it comes to at the present price. */
const formValuesOf = (sale: AdminSale): Values =>
  sale.payWithinByDefault
    ? { ...sale, payWithinSeconds: null }
    : { ...sale, noPayment: sale.payWithinSeconds === null };

/** What a change of mode takes from the form, it takes from the sale too. */
function clearedBy({ mode }: Values): Values {
  const fields = mode ? Object.entries<readonly unknown[]>(MODES_OF) : [];
  return Object.fromEntries(
    fields.filter(([, modes]) => !modes.includes(mode)).map(([name]) => [name, null]),
  );
}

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
  const groups = useSaleFields(seen);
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
      groups={groups}
      basis={seen}
      initial={initial}
      warnings={(_values, changed) =>
        warningsFor(outlineOf(initial), outlineOf({ ...initial, ...changed }), Date.now())
      }
      save={(_values, changed) => save({ ...patchOf(changed, seen), ...clearedBy(changed) })}
    />
  );
}

export function EditSale({ id }: { id: string }): VNode {
  const loaded = useResource<AdminSale>(`/api/admin/sales/${id}`);
  return <Await loaded={loaded}>{(sale) => <SaleEditor sale={sale} />}</Await>;
}
