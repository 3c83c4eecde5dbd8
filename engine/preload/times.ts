import { Temporal } from 'temporal-polyfill';
import { unreadable } from './cause.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** `03/04/2027`: March in New York, April in London. */
const EITHER_ORDER = /^(?<first>\d\d?)[/-](?<second>\d\d?)[/-](?<year>\d{4})/;
const DATES = [
  /^(?<year>\d{4}) ?[/.年-] ?(?<month>\d\d?) ?[/.月-] ?(?<day>\d\d?)(?: ?[日号])?/,
  /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4})/,
  /^(?<day>\d\d?)[ -](?<month>[a-z]{3})[a-z]*[.,]?[ -](?<year>\d{4})/,
  /^(?<month>[a-z]{3})[a-z]*\.? (?<day>\d\d?),? (?<year>\d{4})/,
  EITHER_ORDER,
];
const CLOCK = new RegExp(
  '^(?:t|,? |(?=[上下]))(?<before>上午|下午)? ?(?<hour>\\d\\d?)' +
    '(?:[:时点](?:(?<minute>\\d\\d)(?:[:分](?:(?<second>\\d\\d(?:\\.\\d+)?)秒?)?)?)?)? ?(?<after>[ap]m)? ?' +
    '(?<offset>z|utc|gmt|(?:utc|gmt)?[+-]\\d\\d?(?::?\\d\\d)?)?$',
);

type Parts = Record<string, string | undefined>;

const tidy = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?([日号])(?=\d)/, '$1 ');

/** A workbook's date is a wall-clock time in fractions of a day, so 10:00 may come as 09:59:59.999. */
function wallClockOf(cell: Date): string {
  const rounded = new Date(Math.round(cell.getTime() / 1000) * 1000);
  // A spreadsheet shows a date beyond its calendar so.
  return Number.isNaN(rounded.getTime()) ? '########' : rounded.toISOString().slice(0, -5).replace('T', ' ');
}

export function checkTimeZone(timeZone: string): void {
  try {
    Temporal.Now.zonedDateTimeISO(timeZone);
  } catch {
    throw unreadable('unknown_time_zone', { timeZone });
  }
}

/** `gmt+8` is `+08:00`. */
function zoneOf(offset: string): string {
  const [, sign = '+', hours = '0', minutes = '00'] = /([+-])(\d\d??):?(\d\d)?$/.exec(offset) ?? [];
  return `${sign}${hours.padStart(2, '0')}:${minutes}`;
}

function onCalendar(date: Parts, clock: Parts): Temporal.PlainDateTime {
  const half = clock.before ?? clock.after;
  const [hour, minute, seconds] = [Number(clock.hour), Number(clock.minute ?? 0), Number(clock.second ?? 0)];
  const isAfternoon = half === 'pm' || half === '下午';
  const hours = half && hour <= 12 ? (hour % 12) + (isAfternoon ? 12 : 0) : hour;
  const milliseconds = Math.round(((hours * 60 + minute) * 60 + seconds) * 1000);
  if (minute > 59 || seconds >= 60 || milliseconds > 86_400_000 || (hour > 12 && half && !isAfternoon)) {
    throw new RangeError('No such time of day');
  }
  const month = Number(date.month) || MONTHS.indexOf(date.month ?? '') + 1;
  return new Temporal.PlainDateTime(Number(date.year), month, Number(date.day)).add({ milliseconds });
}

/** Reads the times of one file, whose plain dates (`25/03/2027`) settle the order of its doubtful ones. */
export class Times {
  readonly #timeZone: string | undefined;
  readonly #dayFirst: boolean | undefined;

  constructor(samples: string[], timeZone: string | undefined) {
    const dates = samples.map((sample): Parts => EITHER_ORDER.exec(sample)?.groups ?? {});
    const dayFirst = dates.some(({ first }) => Number(first) > 12);
    const monthFirst = dates.some(({ second }) => Number(second) > 12);
    this.#dayFirst = dayFirst === monthFirst ? undefined : dayFirst;
    this.#timeZone = timeZone;
  }

  /** A date alone is the start of its day, which is no safe guess for an end. */
  instant(cell: string | Date, isEnd: boolean): string {
    const text = typeof cell === 'string' ? cell : wallClockOf(cell);
    const { date, clock } = this.#parse(text, isEnd);
    const zone = clock.offset ? zoneOf(clock.offset) : this.#timeZone;
    if (!zone) throw unreadable('needs_time_zone');
    try {
      const local = onCalendar(date, clock);
      const earlier = local.toZonedDateTime(zone, { disambiguation: 'earlier' });
      if (earlier.equals(local.toZonedDateTime(zone, { disambiguation: 'later' }))) {
        return new Date(earlier.epochMilliseconds).toISOString();
      }
      throw earlier.toPlainDateTime().equals(local)
        ? unreadable('repeated_time', { value: text, timeZone: zone, offset: earlier.offset })
        : unreadable('skipped_time', { value: text, timeZone: zone });
    } catch (error) {
      throw error instanceof RangeError ? unreadable('impossible_time', { value: text }) : error;
    }
  }

  #parse(text: string, isEnd: boolean): { date: Parts; clock: Parts } {
    const tidied = tidy(text);
    const match = DATES.map((form) => form.exec(tidied)).find(Boolean);
    const rest = tidied.slice(match?.[0].length);
    const clock = rest === '' ? { hour: '0' } : CLOCK.exec(rest)?.groups;
    // A workbook puts a time with no date in 1899.
    if (!match?.groups || !clock || Number(match.groups.year) < 1971)
      throw unreadable('not_a_time', { value: text });
    if (isEnd && rest === '') throw unreadable('needs_time_of_day', { value: text });
    return { date: match.groups.first ? this.#ordered(match.groups, text) : match.groups, clock };
  }

  #ordered({ first, second, year }: Parts, text: string): Parts {
    const [a, b] = [Number(first), Number(second)];
    const dayFirst = a > 12 || b > 12 || a === b ? a > 12 : this.#dayFirst;
    if (dayFirst === undefined) throw unreadable('ambiguous_date', { value: text });
    return dayFirst ? { year, month: second, day: first } : { year, month: first, day: second };
  }
}
