import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { type StreamEvents, termsTagOf } from '../../../core/api/stream.ts';
import { stateIn } from '../../../core/state.ts';

/** A sale, or the sales of a group as one thing with a choice. It has a name only if that is true of them all. */
export type Product = { name: string | undefined; choices: { label: string; sale: Sale }[] };

/** The state at `now`, so that a sale opens and ends on the second without word from the server. */
export function stateAt(sale: Sale, now: number): SaleState {
  const { state, startsAt, endsAt, remaining } = sale;
  // The server's word that it has started stands, even where this device's idea of the time lags behind.
  const opensAt = state === 'upcoming' ? Date.parse(startsAt) : -Infinity;
  const hasRoom = state === 'upcoming' ? remaining > 0 : state !== 'sold_out';
  return state === 'ended'
    ? state
    : stateIn({ opensAt, endsAt: Date.parse(endsAt), paused: state === 'paused', hasRoom }, now);
}

/** When a buyer may first tap. A queue takes entries before its start. */
export const entryFrom = ({ mode, queueOpensAt, startsAt }: Sale): number =>
  mode === 'queue' ? Date.parse(queueOpensAt ?? '') || 0 : Date.parse(startsAt);

export const withEvent = (sales: Sale[], { termsTag: _tag, ...live }: StreamEvents['sale']): Sale[] =>
  sales.map((sale) => (sale.id === live.id ? { ...sale, ...live } : sale));

/** Whether these lack the event's sale, or have it with terms that have been edited since. */
export const lacksNews = (sales: Sale[], { id, termsTag }: StreamEvents['sale']): boolean =>
  !sales.some((sale) => sale.id === id && termsTagOf(sale) === termsTag);

export const fullTitleOf = ({ title, option }: Sale): string =>
  option && !title.includes(option) ? `${title} · ${option}` : title;

/**
 * What all titles start with, up to a separator such as the dot of "Runner · EU 41", or else up to a space, or to
 * where Chinese gives way to a number. Nothing else is sure to be the end of a word: Chinese has no spaces between them.
 */
function sharedStart(titles: string[]): string {
  let start = '';
  for (const character of titles[0] ?? '') {
    if (!titles.every((title) => title.startsWith(start + character) && title !== start + character)) break;
    start += character;
  }
  const beforeNumber = /^.*\p{Script=Han}(?=\d*$)/u.exec(start)?.[0] ?? '';
  return (
    (/^.*(?:[·|，：(（]|[,:] | [-–—/] )/u.exec(start) ?? /^.*\s/u.exec(start))?.[0] ??
    (titles.every((title) => /\d/.test(title.charAt(beforeNumber.length))) ? beforeNumber : '')
  );
}

const LETTER_SIZES = ['XXS', 'XS', 'S', 'M', 'L', 'XL', 'XXL', 'XXXL'];
const bySize = (a: string, b: string): number =>
  LETTER_SIZES.indexOf(a) - LETTER_SIZES.indexOf(b) || a.localeCompare(b, 'en', { numeric: true });

export function productOf(sales: Sale[]): Product {
  const titles = sales.map((sale) => sale.title);
  const areAlike = titles.every((title) => title === titles[0]);
  const start = areAlike ? '' : sharedStart(titles);
  const labelOf = (title: string): string => {
    const rest = title.slice(start.length).trim();
    return /[(（]$/.test(start) ? rest.replace(/[)）]$/, '') : rest;
  };
  return {
    name: areAlike ? titles[0] : start.replace(/[\s·|,，:：(（/–—-]+$/u, '') || undefined,
    choices: sales
      .map((sale) => ({ label: sale.option ?? labelOf(sale.title), sale }))
      .sort((a, b) => bySize(a.label, b.label)),
  };
}

export function productsOf(sales: Sale[]): Product[] {
  const groups = new Map<string, Sale[]>();
  for (const sale of sales) {
    const key = sale.groupId ? `group:${sale.groupId}` : sale.id;
    groups.set(key, [...(groups.get(key) ?? []), sale]);
  }
  return [...groups.values()].map(productOf);
}

const MOST_PROMISING: SaleState[] = ['open', 'upcoming', 'paused', 'sold_out', 'ended'];

/** The one that stands for several, such as the sizes of a product in the list. */
export function bestSale(sales: Sale[], now: number): Sale {
  const promise = (sale: Sale): number => MOST_PROMISING.indexOf(stateAt(sale, now));
  return sales.reduce((best, sale) => (promise(sale) < promise(best) ? sale : best));
}
