import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readExcelFile from 'read-excel-file/universal';
import { Unreadable, unreadable } from './cause.ts';
import { type Cell, findHeader, isBlank, type Recognise, type Row, type Table, tableOf } from './table.ts';

/** Twice what the longest sheet allowed takes with every column filled. */
const MAX_UNPACKED_BYTES = 64 * 2 ** 20;

const UNCALCULATED = '<c $1 t="str"><v>#FORMULA!</v></c>';

type Parts = Record<string, string>;

/** Goes by the sizes that the archive declares, and fflate writes no more than those. */
function unpack(bytes: Uint8Array): Parts {
  let unpackedBytes = 0;
  const files = unzipSync(bytes, {
    filter({ name, size, originalSize }): boolean {
      if (!/\.(xml|rels)$/.test(name)) return false;
      unpackedBytes += Math.max(size, originalSize);
      if (unpackedBytes <= MAX_UNPACKED_BYTES) return true;
      throw unreadable('unpacks_too_large', { maxBytes: MAX_UNPACKED_BYTES });
    },
  });
  return Object.fromEntries(Object.entries(files).map(([name, data]) => [name, strFromU8(data)]));
}

/**
 * Rewords what the library would misread in silence: it takes error cells and formulas that were never
 * calculated for empty, ISO dates for the machine's local time and date1904="true" for false, and it cuts
 * an emoji written as &#127861; to 16 bits.
 */
const reword = (xml: string): string =>
  xml
    .replace(/(<(?:\w+:)?c [^<>]*\bt=")[ed]"/g, '$1str"')
    .replace(
      /<c (r="\w+")(?![^<>]*t="str")[^<>]*><f\b[^<]*(?:<\/f>)?(?:<v ?\/>|<v><\/v>)?<\/c>/g,
      UNCALCULATED,
    )
    .replace(/(<(?:\w+:)?workbookPr [^<>]*date1904=")true"/, '$11"')
    .replace(/&#(x[1-9a-f][\da-f]{4}|[1-9]\d{4,5});/gi, (_, code) =>
      String.fromCodePoint(Number(`0${code}`)),
    );

function repack(parts: Parts): Uint8Array {
  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(reword(xml))] as const);
  return zipSync(Object.fromEntries(files), { level: 0 });
}

const tags = (xml: string | undefined, name: string): string[] =>
  xml?.match(new RegExp(`<(?:\\w+:)?${name} [^<>]*>`, 'g')) ?? [];
const attribute = (tag: string | undefined, name: string): string =>
  new RegExp(`[ :]${name}="([^"]*)"`).exec(tag ?? '')?.[1] ?? '';

/** The built-in formats that show a day and no time: Western, then East Asian. */
const DAY_FORMATS = /^(1[4-7]|2[7-9]|3[016]|5[0-478])$/;
/** The built-in formats that show a whole number as its digits: General, `0` and text. */
const PLAIN_FORMATS = /^(0?|1|49)$/;

/** The number format of each cell style that has one. Of the built-in ones, only the kind matters. */
function formatsOf(styles = ''): (string | undefined)[] {
  const codes = new Map(
    tags(styles, 'numFmt').map((format) => [attribute(format, 'numFmtId'), attribute(format, 'formatCode')]),
  );
  return tags(styles.split('cellXfs')[1], 'xf').map((style) => {
    const id = attribute(style, 'numFmtId');
    const code = codes.get(id) ?? (DAY_FORMATS.test(id) ? 'yyyy-mm-dd' : PLAIN_FORMATS.test(id) ? '@' : '#');
    return /^(general|@)$/i.test(code) ? undefined : code;
  });
}

const WORKBOOK = 'xl/workbook.xml';

function linkOf(parts: Parts, sheet: string): string | undefined {
  const links = tags(parts['xl/_rels/workbook.xml.rels'], 'Relationship');
  return links.find((link) => attribute(link, 'Id') === attribute(sheet, 'id'));
}

/** Strikes the hidden sheets off the workbook's list, and those with no cells, such as a chart's, at which the library fails. */
function withVisibleCells(parts: Parts): Parts {
  const isWanted = (sheet: string): boolean =>
    !/hidden/i.test(attribute(sheet, 'state')) &&
    attribute(linkOf(parts, sheet), 'Type').endsWith('/worksheet');
  const list = (parts[WORKBOOK] ?? '').replace(/<((?:\w+:)?sheet) [^<>]*>(?:<\/\1>)?/g, (sheet) =>
    isWanted(sheet) ? sheet : '',
  );
  return { ...parts, [WORKBOOK]: list };
}

const columnAt = (letters: string): number =>
  letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;

function markFormat(grid: Cell[][], reference: string, format: string): void {
  const [, letters = '', row] = /^([A-Z]+)(\d+)$/.exec(reference) ?? [];
  const cells = grid[Number(row) - 1] ?? [];
  const at = columnAt(letters);
  const cell = cells[at];
  if (typeof cell === 'number') cells[at] = { number: cell, format };
  // A day that was typed without a time is stored as its midnight. As text, it is known to have none.
  else if (
    cell instanceof Date &&
    cell.getTime() % 86_400_000 === 0 &&
    !/h/i.test(format) &&
    /[yd]/i.test(format)
  )
    cells[at] = cell.toISOString().slice(0, 10);
}

/** A stock merged over three rows may be each row's or shared by them, so it is not copied down. */
function markMerged(grid: Cell[][], range: string): void {
  const [, letters = '', first, last] = /^([A-Z]+)(\d+):[A-Z]+(\d+)$/.exec(range) ?? [];
  const at = columnAt(letters);
  if (isBlank(grid[Number(first) - 1]?.[at])) return;
  for (const cells of grid.slice(Number(first), Number(last))) cells[at] = { unusable: 'merged_cell' };
}

async function visibleSheets(bytes: Uint8Array): Promise<{ name: string; rows: Row[] }[]> {
  const parts = withVisibleCells(unpack(bytes));
  const sheets = await readExcelFile(repack(parts).buffer as ArrayBuffer);
  const formats = formatsOf(parts['xl/styles.xml']);
  return tags(parts[WORKBOOK], 'sheet').map((tag, index) => {
    const { sheet: name = '', data = [] } = sheets[index] ?? {};
    const xml = parts[attribute(linkOf(parts, tag), 'Target').replace(/^(\/xl\/)?/, 'xl/')];
    // The library tells neither formats nor merges, and gives true where the sheet shows TRUE.
    const grid = (data as Cell[][]).map((cells) =>
      cells.map((cell) => (typeof cell === 'boolean' ? String(cell).toUpperCase() : cell)),
    );
    const rows = grid
      .map((cells, at) => ({ row: at + 1, cells }))
      .filter(({ cells }) => !cells.every(isBlank));
    for (const cell of tags(formats.some(Boolean) ? xml : '', 'c')) {
      const format = formats[Number(attribute(cell, 's'))];
      if (format) markFormat(grid, attribute(cell, 'r'), format);
    }
    for (const merge of tags(xml, 'mergeCell')) markMerged(grid, attribute(merge, 'ref'));
    return { name, rows };
  });
}

/** Reads the one visible sheet that holds sales, wherever it is in the workbook. */
export async function readXlsx(bytes: Uint8Array, recognise: Recognise): Promise<Table> {
  const sheets = await visibleSheets(bytes).catch((error: unknown) => {
    if (error instanceof Unreadable) throw error;
    throw unreadable('damaged_workbook');
  });
  const headed = sheets.filter(({ rows }) => findHeader(rows, recognise));
  const withSales = headed.filter(({ rows }) => findHeader(rows, recognise)?.known);
  if (withSales.length > 1) throw unreadable('several_sheets', { names: withSales.map(({ name }) => name) });
  return tableOf((withSales[0] ?? headed[0])?.rows ?? [], recognise);
}
