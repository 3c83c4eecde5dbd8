import type { FaultCode } from './fault.ts';

type None = Record<string, never>;
/** What the cell holds, as text. */
type Value = { value: string };

/** Every fault that only a sheet can have, with its figures. Its rows can also have those of fault.ts. */
export type SheetFaultParams = {
  // The whole file
  file_too_large: { maxBytes: number };
  unpacks_too_large: { maxBytes: number };
  too_big_to_read: None;
  too_much_text: None;
  too_many_sales: { maximum: number };
  too_many_columns: { maximum: number };
  unknown_encoding: { encoding: string };
  wrong_encoding: { encoding: string };
  unknown_time_zone: { timeZone: string };
  old_workbook: None;
  damaged_workbook: None;
  several_sheets: { names: string[] };
  broken_quotes: { row: number };
  not_json: { parserMessage: string };
  not_a_list: None;
  no_header: None;
  no_sales: None;

  // Matching a file's columns to ours
  not_a_pair: Value;
  not_in_file: { header: string };
  not_our_column: Value;
  given_twice: Value;

  // Lists of user ids
  not_a_text_list: None;
  no_user_ids: None;
  which_column: { names: string[] };
  no_user_id: None;
  not_a_user_id: Value;

  // Columns and rows
  missing_column: None;
  unknown_column: None;
  repeated_column: { header: string };
  too_many_cells: { cells: number; headers: number };
  cell_without_header: { position: number };
  repeated_id: Value & { firstRow: number };
  needed_for_new_sale: None;
  needed_for_new_currency: None;

  // Cells
  empty_cell: None;
  cell_too_long: None;
  merged_cell: None;
  not_one_value: None;
  formula_error: Value;
  turned_into_date: None;
  lost_digits: Value;
  stored_as_number: Value;
  not_a_mode: Value;
  not_yes_or_no: Value;
  not_early_access: Value;

  // Numbers
  not_a_count: Value;
  not_a_price: Value;
  ambiguous_number: Value & { asThousands: number; asDecimals: number };
  too_many_decimals: Value & { currency: string; decimals: number };
  foreign_sign: Value & { currency: string; sign: string };
  price_too_high: { maximumMinor: number; currency: string };

  // Times
  not_a_time: Value;
  impossible_time: Value;
  ambiguous_date: Value;
  needs_time_of_day: Value;
  needs_time_zone: None;
  skipped_time: Value & { timeZone: string };
  repeated_time: Value & { timeZone: string; offset: string };
};

export type SheetFaultCode = keyof SheetFaultParams;

/** The arguments that name a sheet's fault: its code, and its figures if it has any. */
export type SheetFaultArguments = {
  [Code in SheetFaultCode]: SheetFaultParams[Code] extends None
    ? [code: Code]
    : [code: Code, params: SheetFaultParams[Code]];
}[SheetFaultCode];

/** A sentence for each, in one language. A report mixes both kinds of code, so one that is in both cannot compile. */
export type SheetWording = {
  [Code in SheetFaultCode]: Code extends FaultCode ? never : (params: SheetFaultParams[Code]) => string;
};

export const sheetWordsFor = (wording: SheetWording, code: SheetFaultCode, params: object): string =>
  (wording[code] as (figures: object) => string)(params);
