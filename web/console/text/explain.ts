import { type Fault, wordsFor } from '../../../core/fault.ts';
import type { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { useLanguage } from '../../shared/language.tsx';
import { faultsEn } from './faults-en.ts';
import { faultsZh } from './faults-zh.ts';
import { labelOf, useText } from './text.ts';

export type Explain = { fault: (fault: Fault) => string; refusal: (refusal: Refusal) => string };

/** Puts refusals into the operator's language and units. */
export function useExplain(): Explain {
  const t = useText();
  const wording = { en: faultsEn, zh: faultsZh }[useLanguage().language](useFormat());
  // A server of a later release may know faults that this page does not.
  const fault = (one: Fault): string =>
    one.code in wording ? wordsFor(wording, one) : wording.bad_value({});
  const named = (one: Fault): string =>
    one.field === null ? fault(one) : t.common.inField(labelOf(t.fields, one.field), fault(one));
  const sentences: Record<string, string> = t.refusals;
  return {
    fault,
    refusal: ({ code, faults }) => faults.map(named).join(' ') || (sentences[code] ?? t.common.refused),
  };
}
