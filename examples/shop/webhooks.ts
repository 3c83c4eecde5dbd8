import express, { type Router } from 'express';
import { Webhook } from 'standardwebhooks';
import type { Accounts } from './accounts.ts';
import type { Reporter } from './reporter.ts';
import { phrase } from './text.ts';

type Event = { type: string; data: { id: string; userId: string; amountMinor: number; currency: string } };

/** Seckill holds no money: these events tell the shop whom to credit. */
const credits = new Map([
  ['envelope.share_claimed', phrase((text) => text.share)],
  ['envelope.refunded', phrase((text) => text.rest)],
]);

export function webhooks(secret: string, accounts: Accounts, reporter: Reporter): Router {
  const verifier = new Webhook(secret);
  // Raw, because the signature covers the very bytes that were sent.
  return express.Router().post('/webhooks', express.raw({ type: '*/*' }), (request, response) => {
    const headers = request.headers as Record<string, string>;
    let event: Event;
    try {
      event = verifier.verify(request.body as Buffer, headers) as Event;
    } catch {
      response.sendStatus(400);
      return;
    }
    const { id, userId, amountMinor, currency } = event.data;
    const money = { userId, amountMinor, currency };
    const note = credits.get(event.type);
    if (note) accounts.record({ id: `event:${headers['webhook-id']}`, ...money, note });
    if (event.type === 'payment.refund_due') {
      // A real shop gives this reference to its provider as the idempotency key of the refund.
      const reference = `refund:${id}`;
      const report = { path: `admin/refunds/${id}/done`, body: { reference } };
      void reporter.record({ id: reference, ...money, note: phrase((text) => text.refund), report });
    }
    response.sendStatus(204);
  });
}
