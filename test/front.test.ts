import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { Front } from '../server/front.ts';
import { Reply } from '../server/http/reply.ts';
import { bodyOf, expectRefusal, orderOf, tally, times, untilShown } from './support/answers.ts';
import { clientOf } from './support/client.ts';
import { eventually } from './support/eventually.ts';
import { scrape } from './support/metrics.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe('the front', () => {
  describe('by itself', () => {
    let front, server, client, reached, shed;
    beforeEach(async () => {
      [front, reached, shed] = [new Front(), [], []];
      const app = (request, response) => {
        reached.push(`${request.method} ${request.url}`);
        new Reply(200, 'fresh').send(response);
      };
      const entrances = [{ method: 'POST', url: /^\/(?<id>\w+)\/enter$/, onShed: ({ id }) => shed.push(id) }];
      const { onRequest } = front.before(app, { entrances, origins: [], isBusy: () => true });
      server = createServer(onRequest).listen(0, '127.0.0.1');
      await once(server, 'listening');
      client = clientOf(`http://127.0.0.1:${server.address().port}`);
    });
    afterEach(() => server.close().closeAllConnections());

    it('repeats an answer for its method and URL alone, while it holds, and tells of each time', async () => {
      let [holds, repeats] = [true, 0];
      front.keep(
        { method: 'GET', url: '/a' },
        { reply: new Reply(200, 'kept'), holds: () => holds, onRepeat: () => repeats++ },
      );
      const answers = [
        await client.get('/a'),
        await client.post('/a'),
        await client.get('/a?b'),
        await client.get('/a'),
      ];
      holds = false;
      answers.push(await client.get('/a'));
      expect(answers.map(({ body }) => body)).to.eql(['kept', 'fresh', 'fresh', 'kept', 'fresh']);
      expect(repeats).to.equal(2);
    });

    it('sheds only calls that begin a journey, with 503 and Retry-After, and counts each', async () => {
      const call = (url, more = '') => `POST ${url} HTTP/1.1\r\nHost: x\r\n${more}\r\n`;
      const socket = connect(server.address().port, '127.0.0.1');
      // Pipelined, they arrive far faster than the turnstile lets them in.
      socket.write(call('/a/enter').repeat(12_000) + call('/a/further', 'Connection: close\r\n'));
      const answers = await text(socket);
      expect(shed.length).to.be.above(0);
      expect(new Set(shed)).to.eql(new Set(['a']));
      expect(answers.match(/ 503 [^{]*retry-after: 1/g)).to.have.length(shed.length);
      expect(tally(reached, (name) => name)).to.eql({
        'POST /a/enter': 12_000 - shed.length,
        'POST /a/further': 1,
      });
    });
  });

  describe('in a server', () => {
    const ORIGIN = 'https://shop.example';
    const stack = useStack({ env: { SECKILL_CORS_ORIGINS: ORIGIN } });
    const pathOf = (sale, userId, headers?) =>
      stack.buyer(userId).post(`/api/sales/${sale.id}/path`, undefined, headers);

    it('counts what it repeats, and gives each its own request id and its own CORS headers', async () => {
      const sale = await stack.createSale({ stock: 0 });
      const soldOut = async () => (await scrape(stack.admin)).sum('answers_total', { outcome: 'sold_out' });
      const before = await soldOut();
      const answers = await times(60, (index) =>
        pathOf(sale, `buyer-${index}`, { origin: index % 2 ? ORIGIN : 'https://other.example' }),
      );
      for (const [index, answer] of answers.entries()) {
        expectRefusal(answer, 'sold_out');
        expect(answer.headers['access-control-allow-origin']).to.equal(index % 2 ? ORIGIN : undefined);
      }
      expect(new Set(answers.map(({ body }) => body.requestId)).size).to.equal(60);
      expect((await soldOut()) - before).to.equal(60);
      await untilShown(stack.admin, `/api/admin/sales/${sale.id}/live`, {
        requests: 60,
        refused: { sold_out: 60 },
      });
    });

    it("never repeats a buyer's own answer", async () => {
      const sale = await stack.createSale({ groupId: 'runner' });
      await orderOf(stack.buyer('holder'), (await stack.createSale({ groupId: 'runner' })).id);
      expectRefusal(await pathOf(sale, 'holder'), 'limit_reached');
      const paths = await times(2, (index) => bodyOf(pathOf(sale, `buyer-${index}`)));
      expect(paths[0].path).not.to.equal(paths[1].path);
      expectRefusal(await stack.client().post(`/api/sales/${sale.id}/path`), 'unauthenticated');
    });

    it('stops repeating when the sale changes, and at the moment it opens', async () => {
      const sale = await stack.createSale({ stock: 0 });
      expectRefusal(await pathOf(sale, 'buyer-1'), 'sold_out');
      await bodyOf(
        stack.admin.put(`/api/admin/sales/${sale.id}`, saleInput({ stock: 1, startsAt: sale.startsAt })),
      );
      await bodyOf(pathOf(sale, 'buyer-1'));

      const soon = await stack.createSale({ startsAt: inSeconds(1) });
      let lastRefusedAt = 0;
      await eventually(async () => {
        const askedAt = Date.now();
        if ((await pathOf(soon, 'buyer-1')).status === 200) return true;
        lastRefusedAt = askedAt;
        return false;
      });
      expect(lastRefusedAt).to.be.below(Date.parse(soon.startsAt));
    });
  });
});
