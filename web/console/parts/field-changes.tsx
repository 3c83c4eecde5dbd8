import type { ComponentChildren, VNode } from 'preact';
import type { Change } from '../../../core/api/operations.ts';
import { useFormat } from '../../shared/format.ts';
import { useResource } from '../load.ts';
import { labelOf, useText } from '../text/text.ts';
import type { EarlyStart } from './form-values.ts';
import { EarlyAccess, Time } from './values.tsx';

const isSet = (value: unknown): boolean => [value ?? false].flat().some((one) => one !== false);

type Props = Pick<Change, 'action' | 'subject' | 'fields' | 'currency'>;

/** Each field's old and new value, with money in major units and times in the operator's zone. */
export function FieldChanges({ action, subject, fields, currency: known }: Props): VNode {
  const t = useText();
  const format = useFormat();
  const entries = Object.entries(fields).filter(
    ([, { from, to }]) => !['create', 'block'].includes(action) || isSet(from) || isSet(to),
  );
  const meaningsOfNull: Record<string, string> = {
    payWithinSeconds: t.sales.noPayment,
    maxAttempts: t.common.noLimit,
    admitPerSecond: t.common.noLimit,
    ordersPerSecond: t.common.noLimit,
    audience: t.audiences.everyone,
    budgetMinor: t.common.noLimit,
  };
  const [kind, id] = subject.split(':');
  // A change of price alone does not say in which currency.
  const needsCurrency = !fields.currency && !known && entries.some(([name]) => name.endsWith('Minor'));
  const record = useResource<{ currency: string | null }>(
    needsCurrency ? `/api/admin/${kind}s/${id}` : undefined,
  );

  function show(name: string, side: 'from' | 'to'): ComponentChildren {
    const value = fields[name]?.[side] ?? null;
    // A budget keeps its minor units when it is given its first currency.
    const currency = fields.currency?.[side] ?? fields.currency?.to ?? known ?? record.value?.currency;
    if (value === null) return meaningsOfNull[name] ?? t.common.none;
    if (typeof value === 'boolean') return value ? t.common.yes : t.common.no;
    if (typeof value === 'number') {
      if (!name.endsWith('Minor')) return format.count(value);
      if (typeof currency === 'string') return format.money(value, currency);
      return needsCurrency && !record.value ? '…' : t.common.minorUnits(format.count(value));
    }
    if (name === 'earlyAccess')
      return isSet(value) ? <EarlyAccess starts={value as EarlyStart[]} /> : t.common.none;
    if (typeof value !== 'string') return JSON.stringify(value);
    if (/(At|By)$/.test(name)) return <Time at={value} />;
    const choices: Record<string, Record<string, string>> = {
      mode: t.modes,
      status: t.states,
      split: t.splits,
      enrolment: t.enrolments,
      role: t.roles,
    };
    return labelOf(choices[name] ?? {}, value);
  }

  return (
    <ul class="changes">
      {entries.map(([name, { from }]) => (
        <li key={name}>
          <span class="muted">{labelOf(t.fields, name)}</span>{' '}
          {((from ?? null) !== null || (action === 'update' && name in meaningsOfNull)) && (
            <>
              <del>{show(name, 'from')}</del> →{' '}
            </>
          )}
          {show(name, 'to')}
        </li>
      ))}
    </ul>
  );
}
