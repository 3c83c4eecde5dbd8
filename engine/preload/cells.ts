import { checked } from '../../core/api/faults.ts';
import { dropId } from '../../core/api/fields.ts';
import { SaleFields } from '../../core/api/sales.ts';
import type { Fault } from '../../core/fault.ts';
import { Refusal } from '../../core/refusal.ts';
import { refusalCause, Unreadable, unreadable } from './cause.ts';
import { type Column, columnOf, requiredFields } from './columns.ts';
import { digitsOf, Numbers } from './numbers.ts';
import { type Cell, isBlank, isUnusable, type Table } from './table.ts';
import { Times } from './times.ts';

type Choices<Value> = [words: RegExp, value: Value][];

/** Far above any code, number or time. It keeps their patterns quick and their messages short. */
const MAX_VALUE_LENGTH = 200;
const FORMULA_ERROR = /^#(N\/A|NAME\?|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|FORMULA)!)$/;
const FLAGS: Choices<boolean> = [
  [/^(true|yes|y|on|1|是|开|开启|wahr|vrai)$/i, true],
  [/^(false|no|n|off|0|否|关|关闭|falsch|faux)$/i, false],
];
const MODES: Choices<string> = [
  [/^(first[ _-]?come|先到先得|抢购)$/i, 'first_come'],
  [/^(raffle|抽签)$/i, 'raffle'],
];

const schemas = { id: dropId, ...SaleFields.shape };

function choose<Value>(
  text: string,
  choices: Choices<Value>,
  otherwise: 'not_a_mode' | 'not_yes_or_no',
): Value {
  const choice = choices.find(([words]) => words.test(text));
  if (!choice) throw unreadable(otherwise, { value: text });
  return choice[1];
}

function readCode(cell: string | number): string {
  const text = String(cell);
  if (typeof cell === 'number' ? cell >= 1e15 : /^\d([.,]\d+)?e\+\d+$/i.test(text))
    throw unreadable('lost_digits', { value: text });
  // Exports wrap long digits as ="00123" to keep Excel from rounding them.
  return text.replace(/^="(.*)"$/, '$1');
}

/** Turns the cells of one table into the values of a sale's fields. Throws `Unreadable`. */
export class Cells {
  readonly numbers: Numbers;
  readonly #times: Times;

  constructor({ headers, rows, separator }: Table, timeZone: string | undefined) {
    const samples = (kind: Column['kind']): string[] =>
      headers
        .flatMap((header, at) => (columnOf(header)?.kind === kind ? rows.map(({ cells }) => cells[at]) : []))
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
    if (typeof cell === 'string' && column.kind !== 'text' && cell.length > MAX_VALUE_LENGTH)
      throw unreadable('cell_too_long');
    if (typeof cell === 'string' && FORMULA_ERROR.test(cell))
      throw unreadable('formula_error', { value: cell });
    const value = this.#convert(
      column,
      typeof cell === 'number' || cell instanceof Date ? cell : String(cell),
    );
    if (column.kind === 'amount') return value;
    const refusal = checked<unknown>(schemas[column.field], value);
    if (!(refusal instanceof Refusal)) return value;
    const quoted = column.kind === 'text' ? undefined : String(cell);
    throw new Unreadable(refusalCause(refusal.faults[0] as Fault, quoted));
  }

  #convert({ kind, field }: Column, cell: string | number | Date): unknown {
    if (kind === 'time')
      return this.#times.instant(cell instanceof Date ? cell : String(cell), field === 'endsAt');
    if (cell instanceof Date) throw unreadable('turned_into_date');
    const text = typeof cell === 'number' ? digitsOf(cell) : cell;
    switch (kind) {
      case 'text':
        return text;
      case 'code':
        return readCode(cell);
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
