import { exponentOf, toMajor } from '../../core/money.ts';
import { useLanguage } from './language.tsx';

export type Format = {
  money: (minor: number, currency: string) => string;
  count: (value: number) => string;
  /** In the device's time zone, to the minute. */
  time: (instant: string) => string;
  span: (from: string, to: string) => string;
  /** The same two with the zone's name, for a reader who may be far from the shop. */
  zonedTime: (instant: string | number) => string;
  zonedSpan: (from: string, to: string) => string;
};

/** A formatter is slow to make, and every card of a list needs the same ones. There are few locales and currencies. */
function madeOnce<Made>(make: (key: string) => Made): (key: string) => Made {
  const made = new Map<string, Made>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Made);
}

export function formatFor(locale: string): Format {
  const counts = new Intl.NumberFormat(locale);
  const amountsIn = madeOnce(
    (currency) =>
      new Intl.NumberFormat(locale, {
        style: 'currency',
        currency,
        minimumFractionDigits: exponentOf(currency),
      }),
  );
  const times = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' });
  const zonedTimes = new Intl.DateTimeFormat(locale, {
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    // The short names of zones are English.
    timeZoneName: locale.startsWith('en') ? 'short' : 'long',
  });
  return {
    zonedTime: (instant) => zonedTimes.format(new Date(instant)),
    zonedSpan: (from, to) => zonedTimes.formatRange(new Date(from), new Date(to)),
    money: (minor, currency) => amountsIn(currency).format(Number(toMajor(minor, currency))),
    count: (value) => counts.format(value),
    time: (instant) => times.format(new Date(instant)),
    span: (from, to) => times.formatRange(new Date(from), new Date(to)),
  };
}

const sharedFormatFor = madeOnce(formatFor);

export const useFormat = (): Format => sharedFormatFor(useLanguage().locale);

export type Duration = { days: number; hours: string; minutes: string; seconds: string };

/** Rounded up, so that a countdown shows zero only once its time has come. */
export function durationOf(ms: number): Duration {
  const total = Math.max(0, Math.ceil(ms / 1000));
  const digits = (value: number): string => String(Math.floor(value)).padStart(2, '0');
  return {
    days: Math.floor(total / 86_400),
    hours: digits((total / 3600) % 24),
    minutes: digits((total / 60) % 60),
    seconds: digits(total % 60),
  };
}
