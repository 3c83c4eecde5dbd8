// Ids and SKUs, as spreadsheets and exports leave them.

/** Exports write `="00123"` or `'00123`, so that a spreadsheet does not take a code for a number or a formula. */
export const unguarded = (code: string): string => code.replace(/^="(.*)"$|^'([\d=+@-].*)$/, '$1$2');

/** A spreadsheet shows a long number as `1.23E+17`, and saves no more than it shows. */
export const hasLostDigits = (code: string): boolean =>
  /^-?\d([.,]\d+)?e\+\d+$|^-?\d[.,]\d+e\d+$/i.test(code);
