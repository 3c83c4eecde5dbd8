import { sheetEnglish } from '../../../core/sheet-english.ts';
import type { SheetWording } from '../../../core/sheet-fault.ts';
import type { Format } from '../../shared/format.ts';
import { en } from './en.ts';

/** Where the report's own English would be wrong on a page: it names the command's options. */
export const sheetFaultsEn = (format: Format): SheetWording => ({
  ...sheetEnglish,
  unknown_encoding: ({ encoding }) =>
    `"${encoding}" is not an encoding. Choose another under "${en.upload.encoding}" above.`,
  wrong_encoding: ({ encoding }) =>
    `The file is not ${encoding.toUpperCase()} text. Choose its encoding under "${en.upload.encoding}" above, ` +
    'or save it as "CSV UTF-8".',
  unknown_time_zone: ({ timeZone }) =>
    `"${timeZone}" is not a known time zone. Choose another under "${en.upload.timeZone}" above.`,
  no_header: () =>
    `No header row is known. Say which column is which under "${en.upload.matching.title}" above.`,
  not_a_pair: ({ value }) => `"${value}" does not match a column to a field.`,
  which_column: ({ names }) => `has several columns: "${names.join('", "')}". Head that of the ids user_id`,
  unknown_column: () =>
    `is not a known column. Match it or leave it out under "${en.upload.matching.title}" above`,
  needed_for_new_sale: () =>
    `is needed for a new sale. Choose a column or a value under "${en.upload.matching.title}" above`,
  needs_time_zone: () => `has no offset. Choose a zone under "${en.upload.timeZone}" above`,
  price_too_high: ({ maximumMinor, currency }) => `must be at most ${format.money(maximumMinor, currency)}`,
});
