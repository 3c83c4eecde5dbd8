import type { Audience } from '../../../core/api/audiences.ts';
import { type AdminSale, MODES_OF } from '../../../core/api/sales.ts';
import { useWholeList } from '../load.ts';
import { timeZone } from '../local-time.ts';
import type { Choice } from '../parts/control.tsx';
import { currencyField, type Field } from '../parts/form-values.ts';
import type { FormProps } from '../parts/form.tsx';
import { useText } from '../text/text.ts';

const inItsModes = (name: keyof typeof MODES_OF): Pick<Field, 'name' | 'only'> => ({
  name,
  only: ['mode', MODES_OF[name]],
});

/** Those that the sale names are among them even before the list has come, or if they have been deleted. */
function useAudienceChoices(sale: AdminSale | undefined): Choice[] {
  const listed = useWholeList<Audience>('/api/admin/audiences').value?.items ?? [];
  const named = (sale ? [sale, ...sale.earlyAccess] : []).flatMap(({ audience }) => audience ?? []);
  return [
    ...new Map([
      ...named.map((id): Choice => [id, id]),
      ...listed.map(({ id, title }): Choice => [id, `${title} (${id})`]),
    ]),
  ];
}

/** The fields of the form for a new sale, or for this one. */
export function useSaleFields(sale?: AdminSale): FormProps['groups'] {
  const t = useText();
  const audiences = useAudienceChoices(sale);
  const text = t.saleForm;
  const taken = sale ? sale.sold + sale.queued : 0;
  const locked = taken + (sale ? sale.entered + sale.waiting : 0) > 0;
  const mayStartLater = sale?.mode === 'queue' && sale.drawn === null;
  return [
    {
      title: text.product,
      about: text.productAbout,
      fields: [
        { name: 'title', kind: 'text', required: true },
        !sale && { name: 'id', kind: 'id', required: true, hint: t.form.id },
        { name: 'sku', kind: 'text', hint: text.sku },
        { name: 'imageUrl', kind: 'text', hint: text.imageUrl },
        { name: 'groupId', kind: 'id', locked, hint: text.groupId },
        { name: 'option', kind: 'text', hint: text.option },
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
        { name: 'startsAt', kind: 'time', required: true, locked: locked && !mayStartLater },
        { name: 'endsAt', kind: 'time', required: true },
        { name: 'visibleAt', kind: 'time', hint: text.visibleAt },
        { name: 'position', kind: 'count', hint: text.position },
      ],
    },
    {
      title: text.payment,
      about: text.paymentAbout,
      fields: [
        { name: 'noPayment', kind: 'flag', hint: text.noPayment },
        { name: 'payWithinSeconds', kind: 'count', only: ['noPayment', ['']], hint: text.payWithin },
      ],
    },
    {
      title: text.fairness,
      about: text.fairnessAbout,
      fields: [
        { name: 'mode', kind: 'choice', choices: Object.entries(t.modes), locked, hint: text.mode },
        { ...inItsModes('queueOpensAt'), kind: 'time', hint: text.queueOpensAt },
        { ...inItsModes('ordersPerSecond'), kind: 'count', hint: text.ordersPerSecond },
        { name: 'admitPerSecond', kind: 'count', hint: text.admitPerSecond },
        { name: 'maxAttempts', kind: 'count', hint: text.maxAttempts },
        { name: 'waitlist', kind: 'flag', only: ['mode', ['first_come', 'raffle']], hint: text.waitlist },
        { ...inItsModes('rewardLosses'), kind: 'flag', hint: text.rewardLosses },
        { name: 'challenge', kind: 'flag', hint: text.challenge },
      ],
    },
    {
      title: text.who,
      about: text.whoAbout,
      fields: [
        { name: 'audience', kind: 'choice', choices: [['', t.audiences.everyone], ...audiences] },
        { ...inItsModes('earlyAccess'), kind: 'starts', choices: audiences, hint: text.earlyAccess },
      ],
    },
  ];
}
