import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import type { Response } from 'express';
import type { Page } from '../../core/api/fields.ts';

/** Small enough that making one page does not hold up buyers on the same server. */
export const ROWS_PER_PAGE = 2000;
const STALL_MS = 30_000;

/** What a spreadsheet would round, or read as a date or a power of ten. Short whole numbers survive. */
const LOOKS_NUMERIC = /^(?![1-9]\d{0,10}$)\d[\d.,:/e+-]*$/i;

/** Where Excel splits on semicolons, a cell can also begin after one. */
const FORMULA_AFTER_SEMICOLON = /;(?=[\s"]*[=+@-])/g;

/** A tab after a numeric text keeps it text, and cannot be seen. */
const keptAsText = (value: string): string =>
  LOOKS_NUMERIC.test(value) ? `${value}\t` : value.replace(FORMULA_AFTER_SEMICOLON, ";'");

/** Streams every page as a file that Excel opens rightly, with one page in memory at a time. */
export async function sendCsv<Row extends object>(
  response: Response,
  name: string,
  columns: string[],
  pageAfter: (after?: string) => Promise<Page<Row>>,
): Promise<undefined> {
  const options = {
    columns,
    record_delimiter: 'windows',
    quoted_match: /[\t\r\n]/,
    escape_formulas: true,
    cast: { string: keptAsText },
  } as const;
  // Read before the headers go out, so that an outage is a refusal. A later one breaks the download off.
  let page = await pageAfter();
  async function* text(): AsyncGenerator<string> {
    yield `\uFEFF${columns.join(',')}\r\n`;
    for (; ; page = await pageAfter(page.next)) {
      yield stringify(page.items, options);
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
