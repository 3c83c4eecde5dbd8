import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect } from 'chai';
import { newId } from '../core/ids.ts';
import { rank } from '../engine/draws/rank.ts';
import { Reply } from '../server/http/reply.ts';
import { bodyOf, expectRefusal, times } from './support/answers.ts';
import { rank as rankAsDocumented } from './support/draw.ts';
import { eventually } from './support/eventually.ts';
import { useStack } from './support/suite.ts';

const MIB = 2 ** 20;

describe('a large answer that nobody reads', () => {
  const sockets = [];
  let server;
  async function serve(replyFor) {
    const statuses = [];
    server = createServer((_request, response) => statuses.push(replyFor().send(response).status));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return async (count) => {
      const expected = statuses.length + count;
      for (let index = 0; index < count; index++) {
        sockets.push(connect(server.address().port, '127.0.0.1').pause());
        sockets.at(-1).write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
      }
      await eventually(() => statuses.length === expected);
      return statuses.slice(-count);
    };
  }
  const hangUp = () => sockets.splice(0).forEach((socket) => socket.destroy());
  afterEach(async () => {
    hangUp();
    await once(server.close(), 'close');
  });

  it('is in memory once, however many ask for it', async () => {
    const reply = new Reply(200, 'x'.repeat(20 * MIB));
    const ask = await serve(() => reply);
    const before = process.memoryUsage.rss();
    expect(await ask(40)).to.deep.equal(Array(40).fill(200));
    expect(process.memoryUsage.rss() - before).to.be.below(100 * MIB);
  });

  it('is refused beside too many others, until their readers have gone', async () => {
    const ask = await serve(() => new Reply(200, 'x'.repeat(40 * MIB)));
    expect(await ask(3)).to.deep.equal([200, 200, 503]);
    hangUp();
    await eventually(async () => expect(await ask(1)).to.deep.equal([200]));
  });
});

describe('heavy work', () => {
  const stack = useStack({ workers: 0 });

  it('is refused beyond two uploads at once, and taken again when one is given up', async () => {
    const path = '/api/admin/preload?name=sales.csv';
    const headers = { authorization: `Bearer ${stack.env.SECKILL_ADMIN_TOKEN}`, 'content-length': 100 };
    const unfinished = await times(2, () =>
      request(stack.url + path, { method: 'POST', headers }).on('error', () => {}),
    );
    for (const upload of unfinished) upload.write('id');
    const upload = () =>
      stack.client(stack.env.SECKILL_ADMIN_TOKEN, { patient: false }).post(path, Buffer.from('id'));
    await eventually(async () => expectRefusal(await upload(), 'unavailable', /already running 2/));
    for (const each of unfinished) each.destroy();
    await eventually(() => times(2, () => bodyOf(upload())));
  });

  it('such as ranking a draw gives other work its turns', async () => {
    const ids = Array.from({ length: 20_000 }, () => newId(0)).sort();
    let ranked;
    let turns = 0;
    void rank('seed', { ids, chances: new Map() }).then((result) => (ranked = result.ranked));
    for (; !ranked; turns++) await nextTurn();
    expect(turns).to.be.above(100);
    expect(ranked).to.deep.equal(rankAsDocumented('seed', ids));
  });
});
