import type { VNode } from 'preact';
import type { Change } from '../../../core/api/operations.ts';
import { useList, withQuery } from '../load.ts';
import { FieldChanges } from '../parts/field-changes.tsx';
import { Filters, useSearch } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Subject, Time } from '../parts/values.tsx';
import { labelOf, useText } from '../text/text.ts';

export function History(): VNode {
  const t = useText();
  const search = useSearch();
  const { kind, id, operator } = search.query;
  const list = useList<Change>(withQuery('/api/admin/changes', { kind, id, operator }));
  return (
    <>
      <PageHead title={t.nav.history} about={t.history.about} />
      <Filters
        search={search}
        filters={[
          { name: 'kind', label: t.history.kind, choices: [['', t.common.all], ...Object.entries(t.kinds)] },
          { name: 'id', label: t.fields.id },
          { name: 'operator', label: t.history.operator },
        ]}
      />
      <ListTable
        list={list}
        empty={kind || id || operator ? t.common.noMatch : t.history.none}
        columns={[
          [t.common.time, ({ at }) => <Time at={at} />],
          [t.history.operator, (change) => change.operator],
          [t.common.action, ({ action }) => <strong>{labelOf(t.history.actions, action)}</strong>],
          [t.history.subject, ({ subject }) => <Subject subject={subject} />],
          [t.common.changes, (change) => <FieldChanges {...change} />, 'wide'],
        ]}
      />
    </>
  );
}
