import type { Sale } from '../../../core/api/sales.ts';
import { CURRENCIES, exponentOf, toMajor, toMinor } from '../../../core/money.ts';
import { instantOf, wallTime } from '../local-time.ts';
import type { Text } from '../text/text.ts';
import type { Choice } from './control.tsx';

export type FieldName = keyof Text['fields'];

export type EarlyStart = Sale['earlyAccess'][number];

/** The text of a `starts` field is its rows as JSON, with the times as they are typed. */
export const startsIn = (text: string): EarlyStart[] => JSON.parse(text || '[]');
export const textOfStarts = (starts: EarlyStart[]): string =>
  starts.length > 0 ? JSON.stringify(starts) : '';

/** `money` is typed in major units of the form's `currency`, and `time` in the device's zone. */
export type Field = {
  name: FieldName;
  kind: 'id' | 'text' | 'paragraph' | 'count' | 'money' | 'day' | 'time' | 'flag' | 'choice' | 'starts';
  required?: boolean;
  locked?: boolean;
  hint?: string;
  choices?: Choice[];
  /** For a count that the server never sees as it is typed, and so cannot judge. */
  range?: [least: number, most: number];
  /** Shown, and sent, only while another field has one of these texts. */
  only?: [other: FieldName, texts: readonly string[]];
};

export type Values = Partial<Record<FieldName, string | number | boolean | null | EarlyStart[]>>;
export type Texts = Partial<Record<FieldName, string>>;

/**
 * An amount that was stored without a currency has no text until one is `chosen`. It then keeps its minor units, so
 * 5000 reads 5000 in JPY and 50.00 in USD.
 */
export function textsOf(fields: Field[], values: Values, chosen: string | undefined): Texts {
  const currency = (values.currency as string | null | undefined) ?? chosen;
  function textOf({ name, kind }: Field): string {
    const value = values[name];
    if (value === undefined || value === null || value === false) return '';
    if (typeof value === 'object')
      return textOfStarts(
        value.map(({ audience, startsAt }) => ({ audience, startsAt: wallTime(startsAt) })),
      );
    if (kind === 'money') return currency ? toMajor(Number(value), currency) : '';
    if (kind === 'time') return wallTime(String(value));
    return value === true ? 'on' : String(value);
  }
  return Object.fromEntries(fields.map((field) => [field.name, textOf(field)]));
}

/** A Chinese keyboard types `１９。９`. */
const inAscii = (text: string): string => text.normalize('NFKC').replace('。', '.');

function valueOf(
  { kind, required, range }: Field,
  text: string,
  currency: string,
  t: Text,
): Values[FieldName] | Error {
  if (kind === 'flag') return text === 'on';
  if (text === '')
    return required ? new Error(kind === 'choice' ? t.form.choose : t.form.required) : undefined;
  switch (kind) {
    case 'id':
      return /^[a-z0-9][a-z0-9_-]{0,63}$/.test(text) ? text : new Error(t.form.id);
    case 'count': {
      if (!/^\d+$/.test(inAscii(text))) return new Error(t.form.count);
      const count = Number(inAscii(text));
      return range && (count < range[0] || count > range[1]) ? new Error(t.form.between(...range)) : count;
    }
    case 'money': {
      const example = toMajor(Math.round(19.9 * 10 ** exponentOf(currency)), currency);
      return toMinor(inAscii(text), currency) ?? new Error(t.form.money(example));
    }
    case 'time':
      return instantOf(text) ?? new Error(t.form.skippedTime);
    case 'starts': {
      const typed = startsIn(text);
      if (typed.some(({ audience, startsAt }) => !audience || !startsAt)) return new Error(t.form.starts);
      const starts = typed.map((start) => ({ ...start, startsAt: instantOf(start.startsAt) ?? '' }));
      return starts.every(({ startsAt }) => startsAt) ? starts : new Error(t.form.skippedTime);
    }
    default:
      return text;
  }
}

export function valuesOf(fields: Field[], texts: Texts, t: Text): { values: Values; faults: Texts } {
  const values: Values = {};
  const faults: Texts = {};
  for (const field of fields) {
    const value = valueOf(field, texts[field.name]?.trim() ?? '', texts.currency ?? '', t);
    if (value instanceof Error) faults[field.name] = value.message;
    else values[field.name] = value;
  }
  if (!texts.currency && fields.some(({ name, kind }) => kind === 'money' && values[name] !== undefined))
    faults.currency = t.form.choose;
  return { values, faults };
}

export const currencyField = (locked = false): Field => ({
  name: 'currency',
  kind: 'choice',
  required: true,
  locked,
  choices: CURRENCIES.map((code) => [code, code]),
});
