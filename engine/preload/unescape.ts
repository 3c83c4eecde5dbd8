// Takes off what exports and spreadsheets put around a value. JSON has none of it, so its texts stay as they are.
import { compile } from 'html-to-text';
import { unguarded } from '../../core/sheet-codes.ts';
import type { Column } from '../../core/sheet-columns.ts';

/** A closing tag or a line break. `Use <b> for bold` and `2 < 3` are plain text. */
const MARKUP = /<\/(p|div|span|[uo]l|li|h\d|b|i|u|a|strong|em|font|table|td|section)>|<(br|hr|img)\b[^<>]*>/i;
const BLOCKS = /<(p|div|li|br|h\d|tr)\b/i;
const ENTITY = /&(#\d+|#x[\da-f]+|[a-z]+\d*);/i;
/** Keeps a spreadsheet from taking `-50% off` for a formula, or `00123` for a number. `'90s` has one of its own. */
const GUARD = /^'(?=[=+@-]|\d{3,}$)/;
/** Between two addresses. A comma within one, as in `/w_600,h_600/`, is followed by neither. */
const NEXT_PICTURE = /[\s,;|，；](?=https?:\/\/)|(?<=\.(?:jpe?g|png|gif|webp|avif|svg))[\s,;|，；]/i;

const converter = (preserveNewlines: boolean): ((html: string) => string) =>
  compile({
    wordwrap: false,
    preserveNewlines,
    // The library walks the tags by recursion.
    limits: { maxDepth: 100 },
    selectors: [
      { selector: 'a', options: { ignoreHref: true } },
      { selector: 'img', format: 'skip' },
      { selector: 'hr', format: 'lineBreak' },
      { selector: 'ul', options: { itemPrefix: '• ' } },
      { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false } },
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, format: 'paragraph' })),
    ],
  });
const [byBlocks, byLines] = [converter(false), converter(true)];

/** A description without block tags is laid out by its own line breaks, as WordPress does it. */
function plainText(text: string, isHtml: boolean): string {
  if (!MARKUP.test(text) && !(isHtml && ENTITY.test(text))) return text;
  const html = text.replaceAll('\\n', '\n');
  return (BLOCKS.test(html) ? byBlocks : byLines)(html).trim();
}

/** `isExport` says that a description is HTML even if it has no tags. */
export function unescaped(cell: string, { kind }: Column, isExport: boolean): string {
  if (kind === 'picture')
    return cell
      .split(NEXT_PICTURE, 1)
      .join()
      .replace(/[\s,;|，；]$/, '');
  if (kind === 'prose') return plainText(cell.replace(GUARD, ''), isExport);
  if (kind === 'text') return cell.replace(GUARD, '');
  // A code keeps its guard until it is read: with one, `1E+5` has lost no digits.
  return kind === 'code' ? cell : unguarded(cell);
}
