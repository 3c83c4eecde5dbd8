import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RequestHandler } from 'express';
import { exponentOf } from '../../core/money.ts';
import type { Accounts, Entry } from './accounts.ts';
import { checkoutPage, MAX_ADDRESS_LENGTH, notice, receiptPage } from './pages.ts';
import type { Reporter } from './reporter.ts';
import type { Bill, Seckill } from './seckill.ts';
import type { Visitor } from './sign-in.ts';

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
    note: address ? `${title}, delivered` : title,
    report: { path: `admin/${kind}s/${id}/pay`, body },
  };
}

/** GET shows what `?order=` or `?envelope=` costs, or its receipt. POST pays it with play money. */
export function checkout(seckill: Seckill, accounts: Accounts, reporter: Reporter): RequestHandler {
  return async (request, response) => {
    const visitor = response.locals.visitor as Visitor;
    const kind = request.query.envelope ? 'envelope' : 'order';
    const asked = request.query[kind];
    const id = typeof asked === 'string' && ID.test(asked) ? asked : '';

    // The shop's own books come first: Seckill calls a bill unpaid until the report has reached it.
    const payment = accounts.find(paymentId({ kind, id }));
    if (payment?.userId === visitor.name) {
      if (!payment.answer) response.set('refresh', '2');
      response.send(receiptPage({ kind, id }, payment, visitor));
      return;
    }

    const bill = id ? await seckill.bill(kind, id) : undefined;
    if (bill?.userId !== visitor.name) {
      response.status(404).send(notice('Not found', `${visitor.name} has no such ${kind}.`, visitor));
      return;
    }
    if (request.method !== 'POST' || !NEVER_PAID.includes(bill.status)) {
      if (kind === 'order' && bill.status === 'unpaid')
        await seckill.extend(id, new Date(Date.now() + TIME_TO_PAY_MS));
      response.send(checkoutPage(bill, shippingMinor(bill), visitor));
      return;
    }

    // Whatever Seckill would refuse is refused here, before any money moves.
    const typed = (request.body as { address?: unknown } | undefined)?.address;
    const address = kind === 'order' && typeof typed === 'string' ? typed.trim() : undefined;
    if (address === '' || (address && address.length > MAX_ADDRESS_LENGTH)) {
      const fault = `Type an address of 1 to ${MAX_ADDRESS_LENGTH} characters.`;
      response.status(400).send(checkoutPage(bill, shippingMinor(bill), visitor, fault));
      return;
    }
    await Promise.race([reporter.record(paymentOf(bill, address)), sleep(WAIT_FOR_ANSWER_MS)]);
    response.redirect(303, `/checkout?${kind}=${id}`);
  };
}
