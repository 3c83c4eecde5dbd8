import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import type { Response } from 'express';
import type { Page } from '../../core/api/fields.ts';
import { toMajor } from '../../core/money.ts';

/** Small enough that making one page does not hold up buyers on the same server. */
export const ROWS_PER_PAGE = 2000;
/** Each holds one page in memory. */
export const EXPORTS_AT_ONCE = 8;
const STALL_MS = 30_000;

/** What a spreadsheet would round, or read as a date or a power of ten. Short whole numbers survive. */
const LOOKS_NUMERIC = /^(?![1-9]\d{0,10}$)\d[\d.,:/e+-]*$/i;

/** Where Excel splits on semicolons, a cell can also begin after one. */
const FORMULA_AFTER_SEMICOLON = /;(?=[\s"]*[=+@-])/g;

/** A tab after a numeric text keeps it text, and cannot be seen. */
const keptAsText = (value: string): string =>
  LOOKS_NUMERIC.test(value) ? `${value}\t` : value.replace(FORMULA_AFTER_SEMICOLON, ";'");

/** A number or a time that a spreadsheet should read as one. */
type Figure = { figure: string };

/** A file's columns, and the row for an item. */
export type Layout<Item> = { columns: string[]; rowOf?: (item: Item) => object };

const TIME_COLUMN = /(At|By|^at)$/;

/**
 * With a zone, adds columns for a person to read: `amountMajor` beside `amountMinor`, `paidAtLocal` beside `paidAt`, and
 * so on. They come last, so that the others stay where they are.
 */
export function forPeople<Item extends object>(
  layout: Layout<Item>,
  timeZone: string | undefined,
): Layout<Item> {
  if (!timeZone) return layout;
  // Swedish writes 2030-03-01 10:00:00, which a spreadsheet reads as a time in any language.
  const wall = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  const amounts = layout.columns.filter((name) => name.endsWith('Minor'));
  const times = layout.columns.filter((name) => TIME_COLUMN.test(name));
  const major = (name: string): string => name.replace(/Minor$/, 'Major');
  return {
    columns: [...layout.columns, ...amounts.map(major), ...times.map((name) => `${name}Local`), 'timeZone'],
    rowOf(item) {
      const row: Record<string, unknown> = { ...(layout.rowOf?.(item) ?? item), timeZone };
      for (const name of amounts) {
        const minor = row[name];
        if (typeof minor === 'number') row[major(name)] = { figure: toMajor(minor, row.currency as string) };
      }
      for (const name of times) {
        const instant = row[name];
        if (typeof instant === 'string') row[`${name}Local`] = { figure: wall.format(Date.parse(instant)) };
      }
      return row;
    },
  };
}

/** Streams every page as a file that Excel opens rightly, with one page in memory at a time. */
export async function sendCsv<Item extends object>(
  response: Response,
  name: string,
  { columns, rowOf }: Layout<Item>,
  pageAfter: (after?: string) => Promise<Page<Item>>,
): Promise<undefined> {
  const options = {
    columns,
    record_delimiter: 'windows',
    quoted_match: /[\t\r\n]/,
    escape_formulas: true,
    cast: { string: keptAsText, object: (value: object): string => (value as Figure).figure },
  } as const;
  // Read before the headers go out, so that an outage is a refusal. A later one breaks the download off.
  let page = await pageAfter();
  async function* text(): AsyncGenerator<string> {
    yield `\uFEFF${columns.join(',')}\r\n`;
    for (; ; page = await pageAfter(page.next)) {
      yield stringify(rowOf ? page.items.map(rowOf) : page.items, options);
      if (page.next === null) return;
    }
  }
  response.attachment(name).set('cache-control', 'no-store').setTimeout(STALL_MS);
  // Node would drop the body, but only after every page had been read.
  if (response.req.method === 'HEAD') return void response.end();
  await pipeline(text, response).catch((error: NodeJS.ErrnoException) => {
    // A reader who hangs up is no failure of ours.
    if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  });
  return undefined;
}
