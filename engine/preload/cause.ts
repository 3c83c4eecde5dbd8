import { english } from '../../core/english.ts';
import { type Fault, type FaultCode, wordsFor } from '../../core/fault.ts';
import { sheetEnglish } from '../../core/sheet-english.ts';
import { type SheetFaultArguments, type SheetFaultCode, sheetWordsFor } from '../../core/sheet-fault.ts';

/** A fault of a report, without its row and column. Plain data, so that it can leave the reader's process. */
export type Cause = { code: SheetFaultCode | FaultCode; params: Fault['params']; detail: string };

export const sheetCause = (...[code, params]: SheetFaultArguments): Cause => ({
  code,
  params: params ?? {},
  detail: sheetWordsFor(sheetEnglish, code, params ?? {}),
});

/** For what a sale's schema or the ledger refuses. Its detail quotes `value`, if there is one. */
export const refusalCause = (fault: Fault, value?: string): Cause => ({
  code: fault.code,
  params: fault.params,
  detail: (value === undefined ? '' : `"${value}" `) + wordsFor(english, fault),
});

/** A file or a cell that cannot be read. */
export class Unreadable extends Error {
  override readonly cause: Cause;

  constructor(cause: Cause) {
    super(cause.detail);
    this.cause = cause;
  }
}

export const unreadable = (...fault: SheetFaultArguments): Unreadable => new Unreadable(sheetCause(...fault));
