import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import express, { type Request, type RequestHandler, type Router } from 'express';
import { exponentOf } from '../../core/money.ts';
import type { Accounts, Entry } from './accounts.ts';
import { checkoutPage, MAX_ADDRESS_LENGTH, notice, receiptPage } from './pages.ts';
import type { Reporter } from './reporter.ts';
import type { Bill, Seckill } from './seckill.ts';
import { phrase } from './text.ts';
import { viewOf, type VisitorView } from './view.ts';

const ID = /^[\w-]{1,64}$/;
/** As long as a payment provider's page would stay open. */
const TIME_TO_PAY_MS = 5 * 60_000;
/** Seckill has usually answered by then. If not, the receipt says so and looks again. */
const WAIT_FOR_ANSWER_MS = 1500;
/** Like a provider's page, a form that is open takes the money even if the bill has lapsed meanwhile. */
const NEVER_PAID = ['unpaid', 'expired', 'cancelled'];

/** One id for each bill, so that no second tab, tap or restart can charge for it again. */
const paymentId = ({ kind, id }: Pick<Bill, 'kind' | 'id'>): string => `payment:${kind}:${id}`;

const shippingMinor = ({ currency }: Bill): number => 5 * 10 ** exponentOf(currency);

function paymentOf(bill: Bill, address: string | undefined): Entry {
  const { kind, id, userId, amountMinor, currency, title } = bill;
  const chargedMinor = amountMinor + (address ? shippingMinor(bill) : 0);
  const body = {
    reference: randomUUID(),
    amountMinor,
    chargedMinor,
    // A report that is held up still counts if the buyer paid in time.
    paidAt: new Date().toISOString(),
    ...(address && { metadata: { address } }),
  };
  return {
    id: paymentId(bill),
    userId,
    amountMinor: -chargedMinor,
    currency,
    note: address ? phrase((text, language) => text.delivered(title[language])) : title,
    report: { path: `admin/${kind}s/${id}/pay`, body },
  };
}

/** What `?order=` or `?envelope=` names. The id is empty if it could be nobody's. */
function billAsked({ query }: Request): Pick<Bill, 'kind' | 'id'> {
  const kind = query.envelope ? 'envelope' : 'order';
  const id = query[kind];
  return { kind, id: typeof id === 'string' && ID.test(id) ? id : '' };
}

/** GET shows what a bill costs, or its receipt. POST pays it with play money. */
export function checkout(seckill: Seckill, accounts: Accounts, reporter: Reporter): Router {
  async function billOf(
    { visitor }: VisitorView,
    { kind, id }: Pick<Bill, 'kind' | 'id'>,
  ): Promise<Bill | undefined> {
    const bill = id ? await seckill.bill(kind, id) : undefined;
    return bill?.userId === visitor.name ? bill : undefined;
  }

  const show: RequestHandler = async (request, response) => {
    const view = viewOf<VisitorView>(response);
    const asked = billAsked(request);
    // The shop's own books come first: Seckill calls a bill unpaid until the report has reached it.
    const payment = accounts.find(paymentId(asked));
    if (payment?.userId === view.visitor.name) {
      if (!payment.answer) response.set('refresh', '2');
      return void response.send(receiptPage(view, asked, payment));
    }
    const bill = await billOf(view, asked);
    if (!bill) return void response.status(404).send(notice(view, 'noBill'));
    if (bill.kind === 'order' && bill.status === 'unpaid')
      await seckill.extend(bill.id, new Date(Date.now() + TIME_TO_PAY_MS));
    response.send(checkoutPage(view, bill, shippingMinor(bill)));
  };

  const pay: RequestHandler = async (request, response) => {
    const view = viewOf<VisitorView>(response);
    const asked = billAsked(request);
    const bill = accounts.find(paymentId(asked)) ? undefined : await billOf(view, asked);
    if (bill && NEVER_PAID.includes(bill.status)) {
      // Whatever Seckill would refuse is refused here, before any money moves.
      const typed = (request.body as { address?: unknown } | undefined)?.address;
      const address = bill.kind === 'order' && typeof typed === 'string' ? typed.trim() : undefined;
      if (address === '' || (address && address.length > MAX_ADDRESS_LENGTH))
        return void response.status(400).send(checkoutPage(view, bill, shippingMinor(bill), true));
      await Promise.race([reporter.record(paymentOf(bill, address)), sleep(WAIT_FOR_ANSWER_MS)]);
    }
    // Whatever came of it. A page that answers a POST would make Back and Reload offer to send the form again.
    response.redirect(303, `/checkout?${asked.kind}=${asked.id}`);
  };
  return express.Router().get('/', show).post('/', pay);
}
