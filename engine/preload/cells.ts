import { checked } from '../../core/api/faults.ts';
import { dropId } from '../../core/api/fields.ts';
import { SaleFields } from '../../core/api/sales.ts';
import type { Fault } from '../../core/fault.ts';
import { Refusal } from '../../core/refusal.ts';
import { refusalCause, Unreadable, unreadable } from './cause.ts';
import { hasLostDigits, unguarded } from '../../core/sheet-codes.ts';
import { type Column, isText, requiredFields } from '../../core/sheet-columns.ts';
import { digitsOf, Numbers } from './numbers.ts';
import type { Sheet } from './sheet.ts';
import { type Cell, isBlank, isFormatted, isUnusable, textOf } from './table.ts';
import { Times } from './times.ts';

type Choices<Value> = [words: RegExp, value: Value][];

/** Far above any code, number or time. It keeps their patterns quick and their messages short. */
const MAX_VALUE_LENGTH = 200;
/** `vip 2027-03-01 09:00`: an audience, and its start. */
const EARLY_START = /^((?:campaign:)?[^ =:]+) ?[ =:] ?(.*\d{4}.*)$/;
const FORMULA_ERROR = /^#(N\/A|NAME\?|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|FORMULA)!)$/;
const FLAGS: Choices<boolean> = [
  [/^(true|yes|y|on|1|是|开|开启|wahr|vrai)$/i, true],
  [/^(false|no|n|off|0|否|关|关闭|falsch|faux)$/i, false],
];
const MODES: Choices<string> = [
  [/^(first[ _-]?come|先到先得|抢购)$/i, 'first_come'],
  [/^(raffle|抽签)$/i, 'raffle'],
  [/^(queue|排队)$/i, 'queue'],
];

const schemas = { id: dropId, ...SaleFields.shape };

/** Early access is the one column whose cell is a list. */
const partsOf = ({ kind }: Pick<Column, 'kind'>, text: string): string[] =>
  kind === 'starts'
    ? text
        .split(/[;；|\n]/)
        .map((part) => part.trim())
        .filter(Boolean)
    : [text];

function choose<Value>(
  text: string,
  choices: Choices<Value>,
  otherwise: 'not_a_mode' | 'not_yes_or_no',
): Value {
  const choice = choices.find(([words]) => words.test(text));
  if (!choice) throw unreadable(otherwise, { value: text });
  return choice[1];
}

/** What the sheet shows, or a fault. A number is shown as its digits, or padded with zeros by a format such as `00000`. */
function readCode(cell: string | number, format = '0'): string {
  const value = String(cell);
  if (typeof cell === 'number' ? Math.abs(cell) >= 1e15 : hasLostDigits(value))
    throw unreadable('lost_digits', { value });
  if (typeof cell === 'string') return unguarded(cell);
  // Excel's own plain formats end in room for a bracket, and have a second part for what is below zero.
  const [, zeros] = /^(0+)(?:_.)?(?:;|$)/.exec(format) ?? [];
  if (!zeros || !/^\d+$/.test(value)) throw unreadable('stored_as_number', { value });
  return value.padStart(zeros.length, '0');
}

/** Turns the cells of one table into the values of a sale's fields. Throws `Unreadable`. */
export class Cells {
  readonly numbers: Numbers;
  readonly #times: Times;

  constructor({ columns, rows, separator }: Sheet, timeZone: string | undefined) {
    const samples = (kind: Column['kind']): string[] =>
      columns
        .flatMap(({ column }, at) => (column.kind === kind ? rows.map(({ cells }) => cells[at]) : []))
        .filter((cell) => typeof cell === 'string');
    this.numbers = new Numbers(samples('amount'), separator);
    this.#times = new Times(samples('time'), timeZone);
  }

  /** An empty cell asks for the default. An amount stays as written until its currency is known. */
  read(column: Column, cell: Cell): unknown {
    if (isUnusable(cell)) throw unreadable(cell.unusable);
    if (isBlank(cell)) {
      if (requiredFields.includes(column.field)) throw unreadable('empty_cell');
      return undefined;
    }
    if (
      typeof cell === 'string' &&
      !isText(column) &&
      partsOf(column, cell).some(({ length }) => length > MAX_VALUE_LENGTH)
    )
      throw unreadable('cell_too_long');
    if (typeof cell === 'string' && FORMULA_ERROR.test(cell))
      throw unreadable('formula_error', { value: cell });
    const plain = isFormatted(cell) ? cell.number : cell;
    const format = isFormatted(cell) ? cell.format : undefined;
    const value = this.#convert(
      column,
      typeof plain === 'number' || plain instanceof Date ? plain : String(plain),
      format,
    );
    if (column.kind === 'amount') return value;
    const refusal = checked<unknown>(schemas[column.field], value);
    if (!(refusal instanceof Refusal)) return value;
    const quoted = isText(column) ? undefined : String(plain);
    throw new Unreadable(refusalCause(refusal.faults[0] as Fault, quoted));
  }

  #earlyStart(text: string): { audience: string; startsAt: string } {
    const [, audience, time] = EARLY_START.exec(text.normalize('NFKC').replace(/\s+/g, ' ')) ?? [];
    if (!audience || !time) throw unreadable('not_early_access', { value: text });
    return { audience, startsAt: this.#times.instant(time, false) };
  }

  #convert({ kind, field }: Column, cell: string | number | Date, format?: string): unknown {
    if (kind === 'time')
      return this.#times.instant(cell instanceof Date ? cell : String(cell), field === 'endsAt');
    if (kind === 'starts') return partsOf({ kind }, textOf(cell)).map((part) => this.#earlyStart(part));
    if (cell instanceof Date) throw unreadable('turned_into_date');
    const text = typeof cell === 'number' ? digitsOf(cell) : cell;
    switch (kind) {
      case 'text':
      case 'prose':
      case 'picture':
        return text;
      case 'code':
        return readCode(cell, format);
      case 'currency':
        return /^(rmb|人民币)$/i.test(text) ? 'CNY' : text.normalize('NFKC').toUpperCase();
      case 'amount':
        return cell;
      case 'count':
        return this.numbers.count(cell);
      case 'window':
        return /^(none|无)$/i.test(text) ? null : this.numbers.count(cell);
      case 'mode':
        return choose(text, MODES, 'not_a_mode');
      case 'flag':
        return choose(text, FLAGS, 'not_yes_or_no');
    }
  }
}
