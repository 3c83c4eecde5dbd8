import { toMajor } from '../../core/money.ts';
import type { Entry } from './accounts.ts';
import { type Html, html } from './html.ts';
import type { Bill } from './seckill.ts';
import type { Visitor } from './sign-in.ts';

const money = (minor: number, currency: string): string =>
  `${minor < 0 ? '−' : ''}${toMajor(Math.abs(minor), currency)} ${currency}`;

function page(title: string, content: Html, visitor?: Visitor): string {
  const links = visitor
    ? html`<nav><a href="${visitor.site}">Sales</a> <a href="/">${visitor.name}</a></nav>`
    : '';
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Example Shop</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/style.css">
<header><strong>Example Shop</strong>${links}</header>
<main><h1>${title}</h1>${content}</main>
<footer>A stand-in for your shop, with play money.</footer>
</html>`.markup;
}

export const notice = (title: string, text: string, visitor?: Visitor): string =>
  page(title, html`<p>${text}</p>`, visitor);

export const signInPage = (name: string, maxLength: number, fault = ''): string =>
  page(
    'Sign in',
    html`<form method="post">
      <p class="muted">Any name will do. Use another in a private window to be a second buyer.</p>
      <label for="name">Name</label>
      <input id="name" name="name" value="${name}" maxlength="${maxLength}" required autofocus>
      ${fault && html`<p role="alert">${fault}</p>`}
      <button>Sign in</button>
    </form>`,
  );

const summaryOf = (bill: Bill): Html =>
  html`<table><tr><th scope="row">${bill.title}</th><td>${money(bill.amountMinor, bill.currency)}</td></tr></table>`;

const wayBack = ({ kind, id }: Bill, { site }: Visitor): Html =>
  kind === 'order'
    ? html`<a class="button" href="${site}/orders">Back to your orders</a>`
    : html`<a class="button" href="${site}/envelopes/${id}">Back to your envelope</a>`;

export function checkoutPage(bill: Bill, reference: string, visitor: Visitor): string {
  const action =
    bill.status === 'unpaid'
      ? html`<form method="post">
          <input type="hidden" name="reference" value="${reference}">
          <button>Pay ${money(bill.amountMinor, bill.currency)}</button>
        </form>`
      : html`<p>There is nothing to pay: this ${bill.kind} is ${bill.status.replace('_', ' ')}.</p>
          ${wayBack(bill, visitor)}`;
  return page('Checkout', html`${summaryOf(bill)}${action}`, visitor);
}

export const paidPage = (bill: Bill, visitor: Visitor): string =>
  page('Paid. Thank you!', html`${summaryOf(bill)}${wayBack(bill, visitor)}`, visitor);

export function accountPage(entries: Entry[], visitor: Visitor): string {
  const credited = new Map<string, number>();
  for (const { amountMinor, currency } of entries) {
    if (amountMinor > 0) credited.set(currency, (credited.get(currency) ?? 0) + amountMinor);
  }
  const total = [...credited].map(([currency, minor]) => money(minor, currency)).join(' and ');
  const rows = entries.map(
    ({ note, amountMinor, currency }) =>
      html`<tr><th scope="row">${note}</th>
        <td class="${amountMinor > 0 ? 'credit' : ''}">${money(amountMinor, currency)}</td></tr>`,
  );
  return page(
    'Your account',
    html`<p>Credited so far: <strong>${total || 'nothing'}</strong></p>
      ${rows.length > 0 ? html`<table>${rows}</table>` : ''}
      <p><a href="/login">Sign in as someone else</a></p>`,
    visitor,
  );
}
