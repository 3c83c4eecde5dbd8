import { toMajor } from '../../core/money.ts';
import type { Entry } from './accounts.ts';
import { type Html, html } from './html.ts';
import type { Bill } from './seckill.ts';
import type { Visitor } from './sign-in.ts';

/** Seckill keeps a text of `metadata` up to this long. */
export const MAX_ADDRESS_LENGTH = 255;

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

const summaryOf = (title: string, amount: string): Html =>
  html`<table><tr><th scope="row">${title}</th><td>${amount}</td></tr></table>`;

const wayBack = ({ kind, id }: Pick<Bill, 'kind' | 'id'>, { site }: Visitor): Html =>
  kind === 'order'
    ? html`<a class="button" href="${site}/orders">Back to your orders</a>`
    : html`<a class="button" href="${site}/envelopes/${id}">Back to your envelope</a>`;

export function checkoutPage(bill: Bill, shippingMinor: number, visitor: Visitor, fault = ''): string {
  const { kind, title, status, amountMinor, currency } = bill;
  const delivery = html`<form method="post" class="delivery">
    <label for="address">Or have it delivered, for ${money(shippingMinor, currency)}, to this address</label>
    <input id="address" name="address" autocomplete="street-address" maxlength="${MAX_ADDRESS_LENGTH}" required>
    ${fault && html`<p role="alert">${fault}</p>`}
    <button>Pay ${money(amountMinor + shippingMinor, currency)} with delivery</button>
  </form>`;
  const action =
    status === 'unpaid'
      ? html`<form method="post"><button>Pay ${money(amountMinor, currency)}</button></form>
          ${kind === 'order' ? delivery : ''}`
      : html`<p>There is nothing to pay: this ${kind} is ${status.replace('_', ' ')}.</p>
          ${wayBack(bill, visitor)}`;
  return page('Checkout', html`${summaryOf(title, money(amountMinor, currency))}${action}`, visitor);
}

const RECEIPTS = {
  unanswered: ['Payment received', 'We are confirming it. You may close this page, and need not pay again.'],
  accepted: ['Paid. Thank you!', 'Your payment is confirmed.'],
  refund_due: ['Payment refunded', 'This could no longer be paid for. The money goes back to your account.'],
  unrecorded: ['Payment refunded', 'Your payment could not be accepted. The money is back in your account.'],
  conflict: ['Payment received', 'We need to check it. Please contact us, and do not pay again.'],
} as const;

export function receiptPage(bill: Pick<Bill, 'kind' | 'id'>, payment: Entry, visitor: Visitor): string {
  const [title, text] = RECEIPTS[payment.answer ?? 'unanswered'];
  const summary = summaryOf(payment.note, money(-payment.amountMinor, payment.currency));
  return page(title, html`${summary}<p>${text}</p>${wayBack(bill, visitor)}`, visitor);
}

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
