import type { PreloadReport } from '../../../core/api/preload.ts';
import { type Fault, type FaultCode, wordsFor } from '../../../core/fault.ts';
import type { Refusal } from '../../../core/refusal.ts';
import { type SheetFaultCode, sheetWordsFor } from '../../../core/sheet-fault.ts';
import { useFormat } from '../../shared/format.ts';
import { useLanguage } from '../../shared/language.tsx';
import { faultsEn } from './faults-en.ts';
import { faultsZh } from './faults-zh.ts';
import { sheetFaultsEn } from './sheet-faults-en.ts';
import { sheetFaultsZh } from './sheet-faults-zh.ts';
import { labelOf, useText } from './text.ts';

export type Explain = {
  fault: (fault: Fault) => string;
  /** With the name of its field, for where it does not stand beside that. */
  namedFault: (fault: Fault) => string;
  sheetFault: (fault: Pick<PreloadReport['faults'][number], 'code' | 'params'>) => string;
  refusal: (refusal: Refusal) => string;
};

/** Puts refusals into the operator's language and units. */
export function useExplain(): Explain {
  const t = useText();
  const { language } = useLanguage();
  const format = useFormat();
  const wording = { en: faultsEn, zh: faultsZh }[language](format);
  const sheetWording = { en: sheetFaultsEn, zh: sheetFaultsZh }[language](format);
  // A server of a later release may know faults that this page does not.
  const fault = (one: Fault): string =>
    one.code in wording ? wordsFor(wording, one) : wording.bad_value({});
  function namedFault(one: Fault): string {
    if (one.field === null) return fault(one);
    // `earlyAccess.0.startsAt` goes by its first part. A name that has no label would only be the API's English.
    const [name = ''] = one.field.split('.');
    const labels: Record<string, string> = { ...t.parameters, ...t.fields };
    return t.common.inField(Object.hasOwn(labels, name) ? labelOf(labels, name) : t.common.input, fault(one));
  }
  const sentences: Record<string, string> = t.refusals;
  return {
    fault,
    namedFault,
    sheetFault: ({ code, params }) =>
      code in sheetWording
        ? sheetWordsFor(sheetWording, code as SheetFaultCode, params)
        : fault({ field: null, code: code as FaultCode, params }),
    refusal: ({ code, faults }) => faults.map(namedFault).join(' ') || (sentences[code] ?? t.common.refused),
  };
}
