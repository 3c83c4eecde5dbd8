import { exponentOf, MAX_AMOUNT_MINOR, toMinor } from '../../core/money.ts';
import { unreadable } from './cause.ts';

/** `1,800` and `1.800`: the mark may part thousands or decimals. */
const EITHER_WAY = /^[1-9]\d{0,2}([.,])\d{3}$/;
const WHOLE_AND_FRACTION = /^(\d*|[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\2)*\d{3})(?:(?!\2\d)[.,](\d+))?$/;
const UNGROUPED = /^(\d*)()(?:[.,](\d+))?$/;

/** Signs that Intl does not give for their currency. */
const LOCAL_SIGNS: Record<string, string[]> = { CNY: ['元', 'RMB'], JPY: ['円'], USD: ['US$'] };

/** A spreadsheet keeps 15 digits. Beyond them is noise: it stores 19.9 as 19.899999999999999. */
export const digitsOf = (cell: number): string => String(Number(cell.toPrecision(15)));

/** Reads the numbers of one file, whose plain cases (`19,90`) settle what its doubtful ones (`1.800`) mean. */
export class Numbers {
  /** Those that the file's prices show. */
  readonly #seenMarks: Set<string>;
  /** The same, or if there are none, the likely one. */
  readonly #decimalMarks: Set<string>;
  readonly #signs = new Map<string, string[]>();

  constructor(samples: string[], separator: string | undefined) {
    const marks = samples.flatMap((sample) => /\d([.,])\d{1,2}\D*$/.exec(sample)?.[1] ?? []);
    this.#seenMarks = new Set(marks);
    // Spreadsheets part cells with semicolons where the comma is taken for decimals.
    this.#decimalMarks = new Set(marks.length > 0 ? marks : [separator === ';' ? ',' : '.']);
  }

  count(cell: string | number): number {
    const decimal =
      typeof cell === 'number'
        ? digitsOf(cell)
        : this.#decimal(cell.normalize('NFKC'), 0, this.#decimalMarks);
    if (!/^\d+(\.0+)?$/.test(decimal)) throw unreadable('not_a_count', { value: String(cell) });
    return Number(decimal);
  }

  /** In minor units. */
  amount(cell: string | number, currency: string): number {
    const places = exponentOf(currency);
    // Stock systems write 5 pieces as 5.000, but nobody writes decimals for a currency that has none.
    const marks = places === 0 ? this.#seenMarks : this.#decimalMarks;
    const decimal =
      typeof cell === 'number'
        ? digitsOf(cell)
        : this.#decimal(this.#withoutSign(cell, currency), places, marks);
    if (!/^\d+(\.\d+)?$/.test(decimal)) throw unreadable('not_a_price', { value: String(cell) });
    const minor = toMinor(decimal, currency);
    if (minor === undefined)
      throw unreadable('too_many_decimals', { value: String(cell), currency, decimals: places });
    if (minor > MAX_AMOUNT_MINOR)
      throw unreadable('price_too_high', { maximumMinor: MAX_AMOUNT_MINOR, currency });
    return minor;
  }

  /** Digits with a point, or the text as it was if it is no number. */
  #decimal(text: string, places: number, decimalMarks: Set<string>): string {
    const doubtful = EITHER_WAY.exec(text)?.[1];
    if (doubtful) {
      const [asThousands, asDecimals] = [text.replace(doubtful, ''), text.replace(doubtful, '.')];
      const marksDecimals = decimalMarks.has(doubtful);
      // Where there are no decimals, `9.990` is no 9.99.
      if (places === 0 && !text.endsWith('000')) return asThousands;
      if (places < 3 && !marksDecimals) return asThousands;
      if (places >= 3 && marksDecimals) return asDecimals;
      throw unreadable('ambiguous_number', {
        value: text,
        asThousands: Number(asThousands),
        asDecimals: Number(asDecimals),
      });
    }
    const [match, whole = '', , fraction] = UNGROUPED.exec(text) ?? WHOLE_AND_FRACTION.exec(text) ?? [];
    // Where decimals follow a point, `1,0000` is ten thousand to some and a slip to others, but never 1.
    if (!match || (match.endsWith(`,${fraction}`) && !this.#decimalMarks.has(','))) return text;
    return (whole.replace(/\D/g, '') || '0') + (fraction ? `.${fraction}` : '');
  }

  #withoutSign(cell: string, currency: string): string {
    const text = cell.normalize('NFKC');
    const [, before = '', number, after = ''] =
      /^([\p{L}\p{Sc}]*)\s*([\d.,'’ ]*\d)\s*([\p{L}\p{Sc}]*)$/u.exec(text) ?? [];
    const foreign = [before, after].find(
      (sign) => sign && !this.#signsOf(currency).includes(sign.toUpperCase()),
    );
    if (foreign) throw unreadable('foreign_sign', { value: cell, currency, sign: foreign });
    return number ?? text;
  }

  #signsOf(currency: string): string[] {
    const signs = this.#signs.get(currency) ?? [
      ...(LOCAL_SIGNS[currency] ?? []),
      ...(['code', 'symbol', 'narrowSymbol'] as const).map((currencyDisplay) =>
        new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay })
          .format(0)
          .replace(/[0.\s]/g, '')
          .toUpperCase(),
      ),
    ];
    this.#signs.set(currency, signs);
    return signs;
  }
}
