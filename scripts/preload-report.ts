// A preload's report as the command prints it.
import { Temporal } from 'temporal-polyfill';
import type { PreloadReport, Reading } from '../core/api/preload.ts';
import type { SaleInput } from '../core/api/sales.ts';
import { english } from '../core/english.ts';
import { type Fault, wordsFor } from '../core/fault.ts';
import { toMajor } from '../core/money.ts';
import { mainColumns } from '../core/sheet-columns.ts';
import { passedOverEnglish } from '../core/sheet-english.ts';
import { type FaultGroup, groupFaults, rowRanges } from '../core/sheet-report.ts';

type Sale = PreloadReport['sales'][number];

const MAX_SHOWN_LENGTH = 120;

/** A cell's control characters must not reach the terminal. */
export const printable = (line: string): string => line.replace(/\p{Cc}/gu, ' ');

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function describeFault({ rows, columns: headers, detail }: FaultGroup): string {
  const place = [
    rows.length > 0 && `${rows.length > 1 ? 'rows' : 'row'} ${rowRanges(rows)}`,
    headers.length > 0 && `${headers.length > 1 ? 'each of the columns' : 'column'} ${headers.join(', ')}`,
  ].filter(Boolean);
  return `  ${place.length > 0 ? `${place.join(', ')}: ` : ''}${detail}`;
}

export function describeFaults(path: string, { faults, reading }: PreloadReport): string[] {
  const needsHeaders = reading && faults.some(({ code }) => code === 'no_header' || code === 'not_in_file');
  return [
    `${path} has ${counted(faults.length, 'fault')}:`,
    ...groupFaults(faults).map(describeFault),
    ...(needsHeaders
      ? [`Its columns seem to be: ${reading.headers.map(({ name }) => name).join(', ')}`]
      : []),
    'Nothing was written.',
  ];
}

/** Only what the operator could not tell from the file's own headers. */
export function describeReading({ exportOf, unused, passedOver }: Reading): string[] {
  return [
    ...(exportOf ? [`Read as an export of ${exportOf}.`] : []),
    ...(unused.length > 0 ? [`Left out ${counted(unused.length, 'column')}: ${unused.join(', ')}`] : []),
    ...passedOver.map(
      ({ reason, rows }) =>
        `Passed over ${counted(rows.length, 'row')} with ${passedOverEnglish[reason]}: ${rowRanges(rows)}`,
    ),
  ];
}

/** As a sheet would have it: in major units, and in the sheet's zone. */
function show(field: string, value: unknown, currency: string, timeZone: string): string {
  if (typeof value === 'number' && field.endsWith('Minor')) return toMajor(value, currency);
  if (typeof value === 'string' && field.endsWith('At')) {
    const local = Temporal.Instant.from(value).toZonedDateTimeISO(timeZone);
    return `${local.toPlainDateTime().toString().replace('T', ' ').replace(/:00$/, '')}${local.offset}`;
  }
  if (Array.isArray(value) && value.length > 0) {
    const starts = value as SaleInput['earlyAccess'];
    return starts
      .map((early) => `${early.audience} ${show('startsAt', early.startsAt, currency, timeZone)}`)
      .join('; ');
  }
  const isLong = typeof value === 'string' && value.length > MAX_SHOWN_LENGTH && field === 'description';
  return JSON.stringify(isLong ? `${value.slice(0, MAX_SHOWN_LENGTH)}…` : (value ?? null));
}

/** `showsNew` adds the values of a sale that is to be created. */
export function describeSale(sale: Sale, showsNew: boolean, timeZone = 'UTC'): string[] {
  const { action, id, currency, fields, warnings } = sale;
  const before = (fields.currency?.from as string | undefined) ?? currency;
  const values = mainColumns
    .filter(({ field }) => field in fields)
    .flatMap(({ field, names: [name] }) => {
      const { from, to } = fields[field] ?? {};
      const after = show(field, to, currency, timeZone);
      if (action === 'update') return `${name} ${show(field, from, before, timeZone)} -> ${after}`;
      return showsNew && !['null', 'false', '[]'].includes(after) ? `${name} ${after}` : [];
    });
  return [
    `${action.padEnd(9)}  ${id}  ${values.join(', ')}`.trimEnd(),
    ...warnings.map((warning) => `  warning: ${warning.field} ${wordsFor(english, warning as Fault)}`),
  ];
}

export function summary({ applied, sales }: PreloadReport): string {
  const [created, changed, unchanged] = ['create', 'update', 'unchanged'].map(
    (action) => sales.filter((sale) => sale.action === action).length,
  );
  return applied
    ? `${created} created, ${changed} changed, ${unchanged} unchanged.`
    : `Dry run: ${created} to create, ${changed} to change, ${unchanged} unchanged. Nothing was written.`;
}
