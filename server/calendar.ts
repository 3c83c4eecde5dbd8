// A sale as an iCalendar file (RFC 5545).
import type { SaleDrop } from '../core/drop.ts';
import { REMIND_BEFORE_MS } from '../core/due.ts';
import { iso } from '../core/time.ts';

/** The entry marks the start. One as long as a week's sale would fill the buyer's calendar. */
const LONGEST_MS = 15 * 60_000;
const MAX_LINE_BYTES = 75;

const timeOf = (ms: number): string => iso(ms).replace(/[-:]|\.\d+/g, '');

const textOf = (text: string): string =>
  text
    .replace(/[\\;,]/g, '\\$&')
    .replace(/\r\n?|\n/g, '\\n')
    .replace(/\p{Cc}/gu, ' ');

/** A longer line goes on in the next, after a space. */
function folded(line: string): string {
  let [done, last] = ['', ''];
  for (const character of line) {
    if (Buffer.byteLength(last + character) > MAX_LINE_BYTES) [done, last] = [`${done}${last}\r\n`, ' '];
    last += character;
  }
  return `${done}${last}\r\n`;
}

export function calendarOf(sale: SaleDrop, url: string): string {
  const title = textOf(sale.terms.title);
  const lines = [
    'BEGIN:VCALENDAR',
    'VERSION:2.0',
    'PRODID:-//Seckill//Sales//EN',
    'BEGIN:VEVENT',
    // The same address with a higher sequence replaces the entry, should the start have moved.
    `UID:${textOf(url)}`,
    `SEQUENCE:${sale.version}`,
    `DTSTAMP:${timeOf(sale.updatedAt)}`,
    `DTSTART:${timeOf(sale.startsAt)}`,
    `DTEND:${timeOf(sale.startsAt + LONGEST_MS)}`,
    `SUMMARY:${title}`,
    `DESCRIPTION:${textOf(url)}`,
    `URL:${url}`,
    'BEGIN:VALARM',
    'ACTION:DISPLAY',
    `DESCRIPTION:${title}`,
    `TRIGGER:-PT${REMIND_BEFORE_MS / 60_000}M`,
    'END:VALARM',
    'END:VEVENT',
    'END:VCALENDAR',
  ];
  return lines.map(folded).join('');
}
