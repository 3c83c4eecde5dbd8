import { expect } from 'chai';
import { strToU8, zipSync } from 'fflate';
import { Unreadable } from '../../engine/preload/cause.ts';
import { readDrafts } from '../../engine/preload/read-drafts.ts';
import { readSheet } from '../../engine/preload/read-sheet.ts';

/** Reads a file in this process, as if nothing were stored. */
export async function readFully(contents, { name = 'sales', timeZone = 'Asia/Shanghai', ...options } = {}) {
  const found = await readSheet({ name, bytes: Buffer.from(contents), ...options });
  const drafts = await readDrafts(found, timeZone ?? undefined);
  const sales = drafts.map((draft) => ({ id: draft.id, ...draft.over(undefined) }));
  return {
    sales,
    faults: [...found.faults, ...drafts.flatMap((draft) => draft.faults)],
    reading: found.reading,
  };
}

/** Its sales, and each fault as "row column: detail". */
export async function read(contents, options?) {
  const { sales, faults } = await readFully(contents, options);
  return { sales, faults: faults.map(({ row, column, detail }) => `${row} ${column}: ${detail}`) };
}

export async function refusalOf(reading) {
  const error = await reading.catch((thrown) => thrown);
  expect(error).to.be.instanceOf(Unreadable);
  return error.message;
}

export const GOOD_CELLS = {
  title: 'Tea',
  price: '5',
  currency: 'CNY',
  stock: '1',
  starts_at: '2027-01-01 00:00',
  ends_at: '2029-01-01 00:00',
};

/** A CSV file with a row for each of `rows`, whose cells replace those of a good sale. */
export function sheet(...rows) {
  const sales = rows.map((row, index) => ({ id: `sale-${index}`, ...GOOD_CELLS, ...row }));
  return [Object.keys(sales[0]), ...sales.map(Object.values)]
    .map((cells) => `"${cells.join('","')}"`)
    .join('\n');
}

/** The parts of a workbook whose second sheet has `rows`, after one for a chart. A cell may be `[number, format]`. */
export function workbookParts(rows) {
  const formats = [];
  function cellOf(cell, reference) {
    if (typeof cell === 'string') return `<c r="${reference}" t="inlineStr"><is><t>${cell}</t></is></c>`;
    if (typeof cell === 'boolean') return `<c r="${reference}" t="b"><v>${Number(cell)}</v></c>`;
    const [number, format] = [cell].flat();
    return `<c r="${reference}" s="${format ? formats.push(format) : 0}"><v>${number}</v></c>`;
  }
  const data = rows.map(
    (cells, row) =>
      `<row r="${row + 1}">${cells.map((cell, at) => cellOf(cell, `${String.fromCharCode(65 + at)}${row + 1}`)).join('')}</row>`,
  );
  const types = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  return {
    'xl/workbook.xml': `<workbook xmlns:r="${types}"><sheets><sheet name="Chart" sheetId="1" r:id="chart"/>
      <sheet name="Sales" sheetId="2" r:id="cells"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>
      <Relationship Id="chart" Type="${types}/chartsheet" Target="chartsheets/sheet1.xml"/>
      <Relationship Id="cells" Type="${types}/worksheet" Target="worksheets/sheet1.xml"/>
      <Relationship Id="styles" Type="${types}/styles" Target="styles.xml"/></Relationships>`,
    'xl/chartsheets/sheet1.xml': '<chartsheet/>',
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${data.join('')}</sheetData></worksheet>`,
    'xl/styles.xml': `<styleSheet>
      <numFmts>${formats.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode="${code}"/>`).join('')}</numFmts>
      <cellXfs><xf numFmtId="0"/>${formats.map((_, at) => `<xf numFmtId="${164 + at}"/>`).join('')}</cellXfs></styleSheet>`,
  };
}

export const zipped = (parts) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
