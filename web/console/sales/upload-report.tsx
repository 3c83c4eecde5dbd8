import type { VNode } from 'preact';
import type { PreloadReport } from '../../../core/api/preload.ts';
import { FieldChanges } from '../parts/field-changes.tsx';
import { Table } from '../parts/table.tsx';
import { Badge, Reference } from '../parts/values.tsx';
import { useExplain } from '../text/explain.ts';
import { useText } from '../text/text.ts';

export function UploadReport({ report }: { report: PreloadReport }): VNode {
  const t = useText();
  const explain = useExplain();
  const { applied, sales, faults } = report;
  if (faults.length > 0) {
    return (
      <Table
        items={faults}
        empty=""
        columns={[
          [t.upload.row, ({ row }) => row ?? '–'],
          [t.upload.column, ({ column }) => column ?? '–'],
          [t.upload.fault, explain.sheetFault, 'wide'],
        ]}
      />
    );
  }
  // What will change comes first, so that it cannot hide behind thousands of rows that will not.
  const ordered = ['update', 'create', 'unchanged'].flatMap((action) =>
    sales.filter((sale) => sale.action === action),
  );
  return (
    <Table
      items={ordered}
      empty=""
      columns={[
        [t.upload.row, ({ row }) => row],
        [t.kinds.sale, ({ id }) => (applied ? <Reference kind="sale" id={id} /> : <code>{id}</code>)],
        [t.common.action, ({ action }) => <Badge state={action} />],
        [
          t.common.changes,
          ({ id, fields }) => <FieldChanges subject={`sale:${id}`} fields={fields} />,
          'wide',
        ],
      ]}
    />
  );
}
