import { passedOverEnglish } from '../../../core/sheet-english.ts';

export const uploadEn = {
  upload: {
    title: 'Upload a sheet',
    about: 'You see what would change before anything is saved. A file loads whole or not at all.',
    template: 'Download a template',
    choose: 'Choose a file, or drop it here',
    chooseAnother: 'Choose it again once you have changed it, or choose another.',
    formats: 'xlsx, CSV or JSON, with English or Chinese headers, or an export of Shopify or WooCommerce',
    timeZone: 'Time zone of the sheet',
    encoding: 'Encoding of a CSV file',
    encodings: {
      'utf-8': 'UTF-8',
      gbk: 'GBK (Chinese Excel)',
      big5: 'Big5',
      'windows-1252': 'Windows-1252 (Western Excel)',
      'utf-16': 'UTF-16 (Unicode Text)',
    },
    matching: {
      title: 'Match columns',
      about:
        'Choose the column that each field is read from, or give all rows one value. ' +
        'This browser remembers it for files with the same headers.',
      leftOut: 'Not in this file',
      oneValue: 'One value for all rows',
      valueOf: (field: string): string => `Value of ${field}`,
      example: (header: string, value: string): string => `${header} (${value})`,
      further: 'Add a field',
      ignoreUnknown: 'Leave out the columns that are not matched',
      check: 'Check again',
      unchecked: 'The columns have changed. Press "Check again" to see what the file would do.',
    },
    reading: {
      exportOf: (shop: string): string => `Read as an export of ${shop}.`,
      unused: (headers: string[]): string => `Columns left out: ${headers.join(', ')}.`,
      passedOver: (count: number, reason: string, rows: string): string =>
        `Passed over ${count} ${count === 1 ? 'row' : 'rows'} with ${reason}: ${rows}.`,
      reasons: passedOverEnglish,
    },
    checking: 'Checking the file…',
    saving: 'Saving…',
    faults: (count: number): string =>
      `The file has ${count} ${count === 1 ? 'fault' : 'faults'}. Nothing was saved.`,
    preview: (created: number, changed: number, same: number): string =>
      `${created} to create, ${changed} to change, ${same} unchanged. Nothing is saved yet.`,
    applied: (created: number, changed: number, same: number): string =>
      `Saved: ${created} created, ${changed} changed, ${same} unchanged.`,
    outdated:
      'Nothing was saved: the sales changed after your preview. This is what the file would do now. Check it, then apply again.',
    warnings: (rows: number): string =>
      `Check ${rows === 1 ? 'this row' : `these ${rows} rows`} before you apply.`,
    inRow: (row: number, id: string): string => `Row ${row}, ${id}.`,
    moreWarnings: (rows: number): string => `And ${rows} more, at the top of the table.`,
    apply: 'Apply',
    row: 'Row',
    column: 'Column',
    fault: 'Fault',
  },
};
