import { expect } from 'chai';
import { toMajor } from '../core/money.ts';
import { sheetEnglish } from '../core/sheet-english.ts';
import { sheetFaultsEn } from '../web/console/text/sheet-faults-en.ts';
import { sheetFaultsZh } from '../web/console/text/sheet-faults-zh.ts';

/** Every figure that some fault has. */
const params = {
  value: '甲',
  header: '乙',
  names: ['丙', '丁'],
  sign: '$',
  parserMessage: 'Unexpected end of input',
  row: 3,
  firstRow: 2,
  position: 8,
  cells: 9,
  headers: 7,
  maximum: 200,
  maxBytes: 2 ** 20,
  asThousands: 1800,
  asDecimals: 1.8,
  decimals: 2,
  maximumMinor: 1990,
  currency: 'CNY',
  encoding: 'utf-8',
  timeZone: 'Europe/Berlin',
  offset: '+02:00',
};
/** What Chinese writes in Latin letters too. */
const NAMES = /CSV|JSON|xlsx?|MB|UTF-8|CNY|Europe\/Berlin/gi;

describe("the words for a sheet's faults", () => {
  const format = { money: toMajor, count: String, time: String, span: String };
  const sentences = (wording): string[] => Object.keys(sheetEnglish).map((code) => wording[code](params));

  it('are Chinese throughout in Chinese', () => {
    for (const sentence of sentences(sheetFaultsZh(format))) {
      expect(sentence.replace(NAMES, ''))
        .to.match(/\p{Script=Han}{2}/u)
        .and.not.match(/[a-z]/i);
    }
  });

  it("name none of the command's options in the console, and leave out no figure", () => {
    for (const sentence of [sheetFaultsEn(format), sheetFaultsZh(format)].flatMap(sentences)) {
      expect(sentence).not.to.match(/--|undefined|NaN/);
    }
  });
});
