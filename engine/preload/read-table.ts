import iconv from 'iconv-lite';
import { unreadable } from './cause.ts';
import { readCsv } from './csv.ts';
import { readJson } from './json.ts';
import { checkSales, type Row, type Table } from './table.ts';

export type Upload = { name: string; bytes: Buffer; encoding?: string };

const ZIP = '504b0304';
const OLD_OR_ENCRYPTED_WORKBOOK = 'd0cf11e0';
/** A workbook stores a text once however many cells show it, so its size says little about theirs. */
const MAX_CHARACTERS = 20e6;

const charactersIn = ({ cells }: Row): number =>
  cells.reduce((sum: number, cell) => sum + (typeof cell === 'string' ? cell.length : 0), 0);

function decode(bytes: Buffer, encoding: string): string {
  if (!iconv.encodingExists(encoding)) throw unreadable('unknown_encoding', { encoding });
  try {
    return iconv.decode(bytes, encoding, { fatal: true });
  } catch {
    throw unreadable('wrong_encoding', { encoding });
  }
}

async function readAnyFormat({ name, bytes, encoding = 'UTF-8' }: Upload): Promise<Table> {
  const signature = bytes.toString('hex', 0, 4);
  if (signature === ZIP) return (await import('./xlsx.ts')).readXlsx(bytes);
  if (signature === OLD_OR_ENCRYPTED_WORKBOOK) throw unreadable('old_workbook');
  const text = decode(bytes, encoding);
  return /\.json$/i.test(name) || /^\s*(\[\s*)?\{\s*"/.test(text) ? readJson(text) : readCsv(text);
}

export async function readTable(upload: Upload): Promise<Table> {
  const table = await readAnyFormat(upload);
  if (table.rows.length === 0) throw unreadable('no_sales');
  checkSales(table.rows.length);
  if (table.rows.reduce((sum, row) => sum + charactersIn(row), 0) > MAX_CHARACTERS)
    throw unreadable('too_much_text');
  return table;
}
