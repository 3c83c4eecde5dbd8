import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import iconv from 'iconv-lite';
import { unreadable } from './cause.ts';
import { readCsv } from './csv.ts';
import { readJson } from './json.ts';
import { Matching, type MatchingOptions } from './matching.ts';
import { type Sheet, sheetOf } from './sheet.ts';
import { recogniser } from './sources.ts';
import { checkSales, type Recognise, type Row, type Table } from './table.ts';

export type Upload = MatchingOptions & { name: string; bytes: Buffer; encoding?: string };

const ZIP = '504b0304';
const OLD_OR_ENCRYPTED_WORKBOOK = 'd0cf11e0';
/** A workbook stores a text once however many cells show it, so its size says little about theirs. */
const MAX_CHARACTERS = 20e6;

const charactersIn = ({ cells }: Row): number =>
  cells.reduce((sum: number, cell) => sum + (typeof cell === 'string' ? cell.length : 0), 0);

function checkText(rows: Row[]): void {
  if (rows.reduce((sum, row) => sum + charactersIn(row), 0) > MAX_CHARACTERS)
    throw unreadable('too_much_text');
}

function decode(bytes: Buffer, named: string): string {
  if (!iconv.encodingExists(named)) throw unreadable('unknown_encoding', { encoding: named });
  const encoding = getBOMEncoding(bytes) ?? named;
  try {
    return iconv.decode(bytes, encoding, { fatal: true });
  } catch {
    throw unreadable('wrong_encoding', { encoding });
  }
}

async function readTable({ name, bytes, encoding = 'UTF-8' }: Upload, recognise: Recognise): Promise<Table> {
  const signature = bytes.toString('hex', 0, 4);
  if (signature === ZIP) return (await import('./xlsx.ts')).readXlsx(bytes, recognise);
  if (signature === OLD_OR_ENCRYPTED_WORKBOOK) throw unreadable('old_workbook');
  const text = decode(bytes, encoding);
  return /\.json$/i.test(name) || /^\s*(\[\s*)?\{\s*"/.test(text) ? readJson(text) : readCsv(text, recognise);
}

export async function readSheet(upload: Upload): Promise<Sheet> {
  const matching = new Matching(upload);
  const table = await readTable(upload, recogniser(matching));
  if (table.rows.length === 0) throw unreadable('no_sales');
  checkSales(table.rows.length);
  checkText(table.rows);
  const sheet = sheetOf(table, matching);
  // Every variant repeats its product's description, and every row a value that is set.
  checkText(sheet.rows);
  return sheet;
}
