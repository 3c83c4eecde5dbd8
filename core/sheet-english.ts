// A sheet's faults in English, for the report's `detail` and the command line. Amounts are in major units, as in a sheet.
import { toMajor } from './money.ts';
import type { SheetWording } from './sheet-fault.ts';

/** A fault of the whole file is a sentence. Any other is worded to follow its row and column. */
export const sheetEnglish: SheetWording = {
  file_too_large: ({ maxBytes }) => `The file is larger than ${maxBytes / 2 ** 20} MB. Split it up.`,
  unpacks_too_large: ({ maxBytes }) =>
    `The workbook unpacks to more than ${maxBytes / 2 ** 20} MB. Copy the sales into a new one.`,
  too_big_to_read: () => 'The file is too big to read. Copy the sales into a new one.',
  too_much_text: () => 'The file holds too much text. Split it up.',
  too_many_sales: ({ maximum }) =>
    `The file has more than ${maximum.toLocaleString('en')} sales. Split it up.`,
  too_many_columns: ({ maximum }) => `The file has more than ${maximum} columns.`,
  unknown_encoding: ({ encoding }) =>
    `--encoding: "${encoding}" is not an encoding. Try gbk or windows-1252.`,
  wrong_encoding: ({ encoding }) =>
    `The file is not ${encoding} text. Save it as "CSV UTF-8", or name its encoding with --encoding: ` +
    'gbk (Chinese Excel), windows-1252 (Western Excel) or utf-16 ("Unicode Text").',
  unknown_time_zone: ({ timeZone }) => `--time-zone: "${timeZone}" is not a time zone such as Asia/Shanghai.`,
  old_workbook: () => 'This is an old xls workbook, or one with a password. Save it as plain xlsx or CSV.',
  damaged_workbook: () => 'The file is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.',
  several_sheets: ({ names }) =>
    `Several sheets hold sales: "${names.join('", "')}". Hide or remove all but one.`,
  broken_quotes: ({ row }) =>
    `Row ${row} has a quotation mark (") that is not closed, or text after the closing one.`,
  not_json: ({ parserMessage }) => `The file is not valid JSON: ${parserMessage}`,
  not_a_list: () => 'The JSON must be a list of sales, such as [{ "id": "phone", "stock": 100 }].',
  no_header: () =>
    'No header row was found. It must name the columns id, title, price, currency, stock, starts_at and ends_at, ' +
    "or you say which is which, as in --map 'Product=title'.",
  no_sales: () => 'The file has no sales in it.',

  not_a_pair: ({ value }) => `"${value}" has no "=". Write --map 'THEIRS=ours' or --set 'ours=value'.`,
  not_in_file: ({ header }) => `The file has no column "${header}".`,
  not_our_column: ({ value }) => `"${value}" is not a column of a sale, such as title or starts_at.`,
  given_twice: ({ value }) => `"${value}" is given more than once.`,

  not_a_text_list: () => 'This is not a list in plain text. Save it as CSV, or with one id a line.',
  no_user_ids: () => 'The file has no ids in it.',
  which_column: ({ names }) =>
    `has several columns: "${names.join('", "')}". Head that of the ids user_id, or name it with --column`,
  no_user_id: () => 'has no id',
  not_a_user_id: ({ value }) =>
    `"${value}" is not a user id: up to 128 characters, with none that is invisible`,

  missing_column: () => 'is missing',
  unknown_column: () =>
    'is not a known column. Correct it, name ours with --map, or skip it with --ignore-unknown',
  repeated_column: ({ header }) => `means the same as the column "${header}"`,
  too_many_cells: ({ cells, headers }) =>
    `has ${cells} cells, but the header has ${headers}. Put quotation marks around a value that holds the separator`,
  cell_without_header: ({ position }) => `has a value in column ${position}, which has no header`,
  repeated_id: ({ value, firstRow }) => `"${value}" is also in row ${firstRow}`,
  needed_for_new_sale: () =>
    'is needed for a new sale. Add the column, or give all rows one value with --set',
  needed_for_new_currency: () => 'is needed when the currency changes',

  empty_cell: () => 'is empty',
  cell_too_long: () => 'is too long',
  merged_cell: () => 'is merged with the cell above. Unmerge them and fill in each row',
  not_one_value: () => 'must be a single value',
  formula_error: ({ value }) => `holds a formula with no result (${value})`,
  turned_into_date: () => 'was turned into a date. Format the cell as text and retype it',
  lost_digits: ({ value }) =>
    `"${value}" has lost digits by being stored as a number. Enter it again as text`,
  stored_as_number: ({ value }) =>
    `is stored as the number ${value}, which may not be what the sheet shows. Format the cell as text and retype it`,
  not_a_mode: ({ value }) => `"${value}" is not first_come, raffle or queue`,
  not_early_access: ({ value }) =>
    `"${value}" is not an audience and its start, such as vip 2027-03-01 09:00`,
  not_yes_or_no: ({ value }) => `"${value}" is not yes or no`,

  not_a_count: ({ value }) => `"${value}" is not a whole number of 0 or more`,
  not_a_price: ({ value }) => `"${value}" is not a price such as 19.90`,
  ambiguous_number: ({ value, asThousands, asDecimals }) =>
    `"${value}" could mean ${asThousands} or ${asDecimals}. Write it without a mark for thousands`,
  too_many_decimals: ({ value, currency, decimals }) =>
    `"${value}" has too many decimals: ${currency} has ${decimals || 'none'}`,
  foreign_sign: ({ value, currency, sign }) => `"${value}" is not a price in ${currency}. Remove "${sign}"`,
  price_too_high: ({ maximumMinor, currency }) => `must be at most ${toMajor(maximumMinor, currency)}`,

  not_a_time: ({ value }) => `"${value}" is not a time such as 2027-03-01 10:00`,
  impossible_time: ({ value }) => `"${value}" is not a real date and time`,
  ambiguous_date: ({ value }) =>
    `"${value}" could be day/month or month/day. Write the year first (2027-03-01), or save the sheet as xlsx`,
  needs_time_of_day: ({ value }) => `"${value}" needs a time of day, such as 00:00 or 24:00`,
  needs_time_zone: () => 'has no offset. Name the zone, as in --time-zone Asia/Shanghai',
  skipped_time: ({ value, timeZone }) => `"${value}" does not exist in ${timeZone}, as the clocks go forward`,
  repeated_time: ({ value, timeZone, offset }) =>
    `"${value}" happens twice in ${timeZone}, as the clocks go back. Add an offset such as ${offset}`,
};

/** Each follows "Passed over 3 rows with". */
export const passedOverEnglish = {
  header: 'a header',
  picture: 'only a picture',
  parent: 'a product whose variants have their own rows',
  not_for_sale: 'a grouped or external product',
};
