import type { VNode } from 'preact';
import type { PreloadReport, Reading } from '../../../core/api/preload.ts';
import type { Fault } from '../../../core/fault.ts';
import { columnOf } from '../../../core/sheet-columns.ts';
import { groupFaults, rowRanges } from '../../../core/sheet-report.ts';
import { FieldChanges } from '../parts/field-changes.tsx';
import { Table } from '../parts/table.tsx';
import { Badge, Reference } from '../parts/values.tsx';
import { useExplain } from '../text/explain.ts';
import { labelOf, useText } from '../text/text.ts';

type Row = PreloadReport['sales'][number];

/** Few enough to keep the Apply button in view. The table has them all. */
const ROWS_IN_SUMMARY = 5;

function useWarnings(): (row: Row) => string[] {
  const explain = useExplain();
  return ({ warnings }) => warnings.map((warning) => explain.namedFault(warning as Fault));
}

/** What the operator could not tell from the file's own headers. */
export function ReadingSummary({
  report,
  reading,
}: {
  report: PreloadReport;
  reading: Reading;
}): VNode | null {
  const words = useText().upload.reading;
  const { exportOf, unused, passedOver } = reading;
  const lines = [
    exportOf && words.exportOf(exportOf),
    // Until then, the faults name them.
    report.faults.length === 0 && unused.length > 0 && words.unused(unused),
    ...passedOver.map(({ reason, rows }) =>
      words.passedOver(rows.length, words.reasons[reason], rowRanges(rows)),
    ),
  ].filter(Boolean);
  if (lines.length === 0) return null;
  return (
    <div class="notice lines">
      {lines.map((line, at) => (
        <p key={at}>{line}</p>
      ))}
    </div>
  );
}

export function WarningSummary({ report }: { report: PreloadReport }): VNode | null {
  const t = useText();
  const warningsOf = useWarnings();
  const rows = report.sales.filter(({ warnings }) => warnings.length > 0);
  if (rows.length === 0) return null;
  return (
    <div class="notice warn lines">
      <strong>{t.upload.warnings(rows.length)}</strong>
      {rows.slice(0, ROWS_IN_SUMMARY).map((row) => (
        <p key={row.id}>
          <strong>{t.upload.inRow(row.row, row.id)}</strong> {warningsOf(row).join(' ')}
        </p>
      ))}
      {rows.length > ROWS_IN_SUMMARY && <p>{t.upload.moreWarnings(rows.length - ROWS_IN_SUMMARY)}</p>}
    </div>
  );
}

export function UploadReport({ report }: { report: PreloadReport }): VNode {
  const t = useText();
  const explain = useExplain();
  const warningsOf = useWarnings();
  const { applied, sales, faults } = report;
  if (faults.length > 0) {
    // A column that the file lacks goes by our name for it, which is English.
    const theirs = new Set(report.reading?.headers.map(({ name }) => name));
    const nameOf = (column: string): string =>
      theirs.has(column) ? column : labelOf(t.fields, columnOf(column)?.field ?? column);
    return (
      <Table
        items={groupFaults(faults)}
        empty=""
        columns={[
          [t.upload.row, ({ rows }) => rowRanges(rows) || '–'],
          [t.upload.column, ({ columns }) => columns.map(nameOf).join(', ') || '–'],
          [t.upload.fault, explain.sheetFault, 'wide'],
        ]}
      />
    );
  }
  // Warnings and changes come first, so that they cannot hide behind thousands of rows that have none.
  const rank = ({ action, warnings }: Row): number =>
    warnings.length > 0 ? -1 : ['update', 'create', 'unchanged'].indexOf(action);
  const ordered = [...sales].sort((a, b) => rank(a) - rank(b));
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
          (row) => (
            <>
              {warningsOf(row).map((warning) => (
                <p key={warning} class="notice warn">
                  {warning}
                </p>
              ))}
              <FieldChanges
                action={row.action}
                subject={`sale:${row.id}`}
                fields={row.fields}
                currency={row.currency}
              />
            </>
          ),
          'wide',
        ],
      ]}
    />
  );
}
