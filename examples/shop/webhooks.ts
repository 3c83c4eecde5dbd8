import express, { type Router } from 'express';
import { Webhook } from 'standardwebhooks';
import type { Accounts } from './accounts.ts';

type Event = { type: string; data: { userId: string; amountMinor: number; currency: string } };

/** Seckill holds no money: these events tell the shop whom to credit. */
const credits = new Map([
  ['envelope.share_claimed', 'Share of a red envelope'],
  ['envelope.refunded', 'Unclaimed rest of your red envelope'],
  ['payment.refund_due', 'Refund of a payment'],
]);

export function webhooks(secret: string, accounts: Accounts): Router {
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
    const note = credits.get(event.type);
    if (note) {
      const { userId, amountMinor, currency } = event.data;
      accounts.record({ id: `event:${headers['webhook-id']}`, userId, amountMinor, currency, note });
    }
    response.sendStatus(204);
  });
}
