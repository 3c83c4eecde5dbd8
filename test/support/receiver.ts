import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

/**
 * A shop's webhook endpoint; pass its `env` to `startStack`. `attempts` has every delivery with a right
 * signature as `{ id, type, timestamp, data }`, and `events` those that were answered with a 2xx.
 * Replace `answer` to give another status, or a promise of one. It also gets the request and the response.
 */
export async function startReceiver() {
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const server = createServer(async (request, response) => {
    try {
      const payload = new Webhook(secret).verify(await text(request), request.headers);
      const event = { id: request.headers['webhook-id'], ...payload };
      receiver.attempts.push(event);
      response.statusCode = await receiver.answer(event, request, response);
      if (response.statusCode < 300) receiver.events.push(event);
    } catch {
      response.statusCode = 400;
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const receiver = {
    env: {
      SECKILL_WEBHOOK_URL: `http://127.0.0.1:${server.address().port}/`,
      SECKILL_WEBHOOK_SECRET: secret,
    },
    attempts: [],
    events: [],
    answer: async (_event) => 204,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return receiver;
}
