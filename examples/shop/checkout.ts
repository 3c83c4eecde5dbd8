import { randomUUID } from 'node:crypto';
import type { RequestHandler } from 'express';
import type { Accounts } from './accounts.ts';
import { checkoutPage, notice, paidPage } from './pages.ts';
import type { Seckill } from './seckill.ts';
import type { Visitor } from './sign-in.ts';

const ID = /^[\w-]{1,64}$/;
const isId = (value: unknown): value is string => typeof value === 'string' && ID.test(value);

/** GET shows what `?order=` or `?envelope=` costs, and POST pays it with play money. */
export function checkout(seckill: Seckill, accounts: Accounts): RequestHandler {
  return async (request, response) => {
    const visitor = response.locals.visitor as Visitor;
    const kind = request.query.envelope ? 'envelope' : 'order';
    const id = request.query[kind];
    const bill = isId(id) ? await seckill.bill(kind, id) : undefined;
    if (bill?.userId !== visitor.name) {
      response.status(404).send(notice('Not found', `${visitor.name} has no such ${kind}.`, visitor));
      return;
    }

    // The form carries the payment's reference, so that sending it twice is one payment.
    const reference = (request.body as { reference?: unknown } | undefined)?.reference;
    if (request.method !== 'POST' || !isId(reference)) {
      response.send(checkoutPage(bill, randomUUID(), visitor));
      return;
    }

    // As with a payment provider, the money moves first, whatever has become of the bill meanwhile.
    // If Seckill cannot accept it, the event payment.refund_due gives it back.
    const { userId, amountMinor, currency, title } = bill;
    accounts.record({
      id: `payment:${kind}:${bill.id}:${reference}`,
      userId,
      amountMinor: -amountMinor,
      currency,
      note: title,
    });
    if ((await seckill.reportPayment(bill, reference)) === 'paid') {
      response.send(paidPage(bill, visitor));
    } else {
      const text = `This ${kind} could no longer be paid. The money goes back to your account.`;
      response.status(409).send(notice('Payment refunded', text, visitor));
    }
  };
}
