import type { Entry } from './accounts.ts';
import { type Html, html } from './html.ts';
import type { Bill } from './seckill.ts';
import { type Text, texts } from './text.ts';
import type { View, VisitorView } from './view.ts';

export const MAX_NAME_LENGTH = 64;
/** Seckill keeps a text of `metadata` up to this long. */
export const MAX_ADDRESS_LENGTH = 255;

function languageSwitch({ language, query }: View): Html {
  const other = language === 'en' ? 'zh' : 'en';
  const switched = new URLSearchParams(query);
  switched.set('lang', other);
  return html`<a href="?${String(switched)}" lang="${texts[other].tag}">${texts[other].language}</a>`;
}

export function page(view: View, title: string, content: Html): string {
  const { text, visitor } = view;
  const links = visitor
    ? html`<a href="${visitor.site}">${text.sales}</a> <a href="/">${visitor.name}</a>`
    : '';
  return html`<!doctype html>
<html lang="${text.tag}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ${text.shop}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/style.css">
<header><strong>${text.shop}</strong><nav><a href="/products">${text.products}</a> ${links} ${languageSwitch(view)}</nav></header>
<main><h1>${title}</h1>${content}</main>
<footer>${text.footer}</footer>
</html>`.markup;
}

export function notice(view: View, name: keyof Text['notices']): string {
  const [title, sentence] = view.text.notices[name];
  return page(view, title, html`<p>${sentence}</p>`);
}

/** The browser refuses what the shop would. A page that answers a POST would make Back offer to send it again. */
const filledIn = (maxLength: number, rule: string): Html =>
  html`required maxlength="${maxLength}" pattern=".*\\S.*" title="${rule}"`;

export function signInPage(view: View, name: string, isRefused = false): string {
  const { text } = view;
  const rule = text.nameRule(MAX_NAME_LENGTH);
  return page(
    view,
    text.signIn,
    html`<form method="post">
      <p class="muted">${text.anyName}</p>
      <label for="name">${text.name}</label>
      <input id="name" name="name" value="${name}" ${filledIn(MAX_NAME_LENGTH, rule)} autofocus>
      ${isRefused ? html`<p role="alert">${rule}</p>` : ''}
      <button>${text.signIn}</button>
    </form>`,
  );
}

const summaryOf = (title: string, amount: string): Html =>
  html`<table><tr><th scope="row">${title}</th><td>${amount}</td></tr></table>`;

const wayBack = ({ text, visitor }: VisitorView, { kind, id }: Pick<Bill, 'kind' | 'id'>): Html =>
  html`<a class="button" href="${visitor.site}/${kind === 'order' ? 'orders' : `envelopes/${id}`}">${text.back[kind]}</a>`;

export function checkoutPage(
  view: VisitorView,
  bill: Bill,
  shippingMinor: number,
  isRefused = false,
): string {
  const { text, language } = view;
  const { kind, title, status, amountMinor, currency } = bill;
  const money = (minor: number): string => text.money(minor, currency);
  const rule = text.addressRule(MAX_ADDRESS_LENGTH);
  const delivery = html`<form method="post" class="delivery">
    <label for="address">${text.deliverTo(money(shippingMinor))}</label>
    <input id="address" name="address" autocomplete="street-address" ${filledIn(MAX_ADDRESS_LENGTH, rule)}>
    ${isRefused ? html`<p role="alert">${rule}</p>` : ''}
    <button>${text.payWithDelivery(money(amountMinor + shippingMinor))}</button>
  </form>`;
  const action =
    status === 'unpaid'
      ? html`<form method="post"><button>${text.pay(money(amountMinor))}</button></form>
          ${kind === 'order' ? delivery : ''}`
      : html`<p>${text.nothingToPay(kind, status)}</p>${wayBack(view, bill)}`;
  return page(view, text.checkout, html`${summaryOf(title[language], money(amountMinor))}${action}`);
}

export function receiptPage(view: VisitorView, bill: Pick<Bill, 'kind' | 'id'>, payment: Entry): string {
  const { text, language } = view;
  const [title, sentence] = text.receipts[payment.answer ?? 'unanswered'];
  const summary = summaryOf(payment.note[language], text.money(-payment.amountMinor, payment.currency));
  return page(view, title, html`${summary}<p>${sentence}</p>${wayBack(view, bill)}`);
}

export function accountPage(view: VisitorView, entries: Entry[]): string {
  const { text, language } = view;
  const credited = new Map<string, number>();
  for (const { amountMinor, currency } of entries) {
    if (amountMinor > 0) credited.set(currency, (credited.get(currency) ?? 0) + amountMinor);
  }
  const total = text.total([...credited].map(([currency, minor]) => text.money(minor, currency)));
  const rows = entries.map(
    ({ note, amountMinor, currency }) =>
      html`<tr><th scope="row">${note[language]}</th>
        <td class="${amountMinor > 0 ? 'credit' : ''}">${text.money(amountMinor, currency)}</td></tr>`,
  );
  return page(
    view,
    text.account,
    html`<p>${text.credited}<strong>${total}</strong></p>
      ${rows.length > 0 ? html`<table>${rows}</table>` : ''}
      <p><a href="/login">${text.changeAccount}</a></p>`,
  );
}
