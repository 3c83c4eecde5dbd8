import type { VNode } from 'preact';
import type { Change } from '../../../core/api/operations.ts';
import { queryOfPage, useList, withQuery } from '../load.ts';
import { FieldChanges } from '../parts/field-changes.tsx';
import { Filters } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Subject, Time } from '../parts/values.tsx';
import { labelOf, useText } from '../text/text.ts';

/** The list is newest first, so it holds every later change of currency. The earliest of those says what it was. */
function currencyAt(change: Change, all: Change[]): string | null | undefined {
  const later = all.slice(0, all.indexOf(change)).reverse();
  const next = later.find(({ subject, fields }) => subject === change.subject && fields.currency);
  return next?.fields.currency?.from as string | null | undefined;
}

export function History(): VNode {
  const t = useText();
  const { kind = 'sale', id } = queryOfPage();
  const list = useList<Change>(withQuery('/api/admin/changes', { subject: id && `${kind}:${id}` }));
  return (
    <>
      <PageHead title={t.nav.history} about={t.history.about} />
      <Filters
        filters={[
          { name: 'kind', label: t.history.kind, choices: Object.entries(t.kinds) },
          { name: 'id', label: t.fields.id },
        ]}
      />
      <ListTable
        list={list}
        empty={id ? t.common.noMatch : t.history.none}
        columns={[
          [t.common.time, ({ at }) => <Time at={at} />],
          [t.history.operator, ({ operator }) => operator],
          [t.common.action, ({ action }) => <strong>{labelOf(t.history.actions, action)}</strong>],
          [t.history.subject, ({ subject }) => <Subject subject={subject} />],
          [
            t.common.changes,
            (change) => (
              <FieldChanges {...change} currencyThen={currencyAt(change, list.value?.items ?? [])} />
            ),
            'wide',
          ],
        ]}
      />
    </>
  );
}
