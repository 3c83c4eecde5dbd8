import type { Refusal } from '../../../core/refusal.ts';
import type { Format } from '../../shared/format.ts';
import type { Messages } from './catalogues.ts';

/** What was asked for. Some codes mean another thing for each. */
export type Subject = 'sale' | 'envelope' | 'code';

/** The one way from a refusal to words. It uses no word of the server's, and says figures in the reader's units. */
export function wordRefusal(text: Messages, format: Format, subject: Subject, refusal: Refusal): string {
  const { code, faults, retryAfterSeconds } = refusal;
  const [fault] = faults;
  const { maximum, currency } = (fault?.params ?? {}) as { maximum?: number; currency?: string };
  if (code === 'rate_limited') return text.tryAgainIn(retryAfterSeconds);
  if (fault?.code === 'too_big' && maximum !== undefined) {
    if (currency) return text.tooMuch(format.money(maximum, currency));
    if (fault.field === 'quantity') return text.atMost(format.count(maximum));
  }
  const ofSubject = { sale: text.refusals, envelope: text.envelopeRefusals, code: text.codeRefusals }[
    subject
  ];
  return (fault && text.causes[fault.code]) ?? ofSubject[code] ?? text.refusals[code];
}
