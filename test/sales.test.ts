import { expect } from 'chai';
import { saveSales } from '../engine/sales/sales.ts';
import { SaleInput } from '../core/api/sales.ts';
import { allOf, bodyOf, expectRefusal, orderOf, tally, times, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { settleCrowd, skipTo, untilFinished } from './support/ledger.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { sideBySide, useStack, withEngineOf } from './support/suite.ts';

const idsOf = (items) => items.map(({ id }) => id);

describe('sales', () => {
  const stack = useStack({ servers: 2, env: { SECKILL_CORS_ORIGINS: 'https://shop.example' } });
  const adminPath = ({ id }) => `/api/admin/sales/${id}`;
  const edit = ({ id, startsAt, endsAt }, fields) =>
    stack.admin.put(adminPath({ id }), saleInput({ startsAt, endsAt, ...fields }));
  const buyer = (index = 0) => stack.buyer(`buyer-${index}`, { server: index });

  describe('one at a time', () => {
    const it = sideBySide();

    it('are created once when two operators race, and shown without private fields', async () => {
      const input = saleInput({ sku: 'TEA-1', admitPerSecond: 9, startsAt: '2020-01-01T08:00:00+08:00' });
      const answers = await times(4, () => stack.admin.put('/api/admin/sales/teapot', input));
      expect(tally(answers, ({ status }) => status)).to.deep.equal({ 200: 3, 201: 1 });
      const sale = await bodyOf(stack.client().get('/api/sales/teapot'));
      expect(sale).to.include({ state: 'open', remaining: 10, startsAt: '2020-01-01T00:00:00.000Z' });
      expect(sale).not.to.have.any.keys('reminders', 'admitPerSecond', 'seed', 'sold');
    });

    it('refuse a faulty field by its name', async () => {
      const faults = {
        title: '',
        priceMinor: 19.9,
        currency: 'yuan',
        stock: -1,
        startsAt: '2027-03-01T10:00:00',
        endsAt: inSeconds(-600),
        visibleAt: inSeconds(600),
        imageUrl: 'javascript:alert(1)',
        payWithinSeconds: 0,
        colour: 'red',
      };
      for (const [field, value] of Object.entries(faults)) {
        const answer = await stack.admin.put('/api/admin/sales/faulty', saleInput({ [field]: value }));
        expectRefusal(answer, 'invalid', new RegExp(field));
      }
      expectRefusal(await stack.admin.put('/api/admin/sales/Faulty', saleInput()), 'invalid', /^id/);
      expectRefusal(await stack.admin.get('/api/admin/sales/faulty'), 'not_found');
    });

    it('keep their price, currency, mode and start once there are claims', async () => {
      const sale = await stack.createSale();
      const changes = { priceMinor: 1, currency: 'USD', mode: 'raffle', startsAt: inSeconds(-5) };
      await bodyOf(edit(sale, changes));
      await bodyOf(edit(sale, {}));
      await orderOf(buyer(), sale.id);
      for (const [field, value] of Object.entries(changes)) {
        expectRefusal(await edit(sale, { [field]: value }), 'conflict', new RegExp(`^${field}`));
      }
    });

    it('stay paused through an edit', async () => {
      const sale = await stack.createSale();
      await bodyOf(stack.admin.post(`${adminPath(sale)}/pause`));
      expect(await bodyOf(edit(sale, { stock: 20 }))).to.include({ state: 'paused', stock: 20 });
    });

    it('are hidden until visibleAt', async () => {
      const sale = await stack.createSale({ visibleAt: inSeconds(300), startsAt: inSeconds(600) });
      const listed = async () =>
        idsOf(await allOf(stack.client(), '/api/sales?state=upcoming')).includes(sale.id);
      for (const path of ['', '/result'])
        expectRefusal(await buyer().get(`/api/sales/${sale.id}${path}`), 'not_found');
      expectRefusal(await buyer().buy(sale.id), 'not_found');
      expectRefusal(await stack.client().post(`/api/sales/${sale.id}/buy/guess`), 'not_found');
      expect(await listed()).to.equal(false);
      await skipTo(stack, `sale:${sale.id}`, 'visibleAt');
      await untilShown(buyer(), `/api/sales/${sale.id}`, { state: 'upcoming' });
      await eventually(listed);
    });

    it('are deleted only without claims, and their id can be used again', async () => {
      const sale = await stack.createSale();
      expect((await stack.admin.delete(adminPath(sale))).status).to.equal(204);
      expectRefusal(await stack.admin.get(adminPath(sale)), 'not_found');
      await untilShown(buyer(1), `/api/sales/${sale.id}`, { code: 'not_found' });
      await stack.createSale({ id: sale.id, stock: 1 });
      await orderOf(buyer(1), sale.id);
      expectRefusal(await stack.admin.delete(adminPath(sale)), 'conflict');
      await untilShown(stack.admin, adminPath(sale), { sold: 1, remaining: 0 });
    });

    it('are deleted with their claims if they were a rehearsal', async () => {
      const sale = await stack.createSale({ rehearsal: true });
      await orderOf(stack.buyer('stand-in'), sale.id);
      expect(await allOf(stack.buyer('stand-in'), '/api/orders')).to.deep.equal([]);
      expect(idsOf(await allOf(stack.client(), '/api/sales'))).not.to.include(sale.id);
      await bodyOf(stack.admin.delete(adminPath(sale)));
      await eventually(async () => !(await stack.db('claims').where('drop_id', `sale:${sale.id}`).first()));
    });

    it('open again with their orders when a finished one gets a later end', async () => {
      const sale = await stack.createSale({ stock: 2 });
      const order = await orderOf(buyer(0), sale.id);
      await skipTo(stack, `sale:${sale.id}`, 'endsAt');
      await untilFinished(stack, `sale:${sale.id}`);
      await bodyOf(
        edit(await bodyOf(stack.admin.get(adminPath(sale))), { stock: 2, endsAt: inSeconds(600) }),
      );
      expect(await orderOf(buyer(0), sale.id)).to.deep.equal(order);
      await eventually(() => orderOf(buyer(1), sale.id));
      expectRefusal(await buyer(2).buy(sale.id), 'sold_out');
    });

    it('count requests, admissions and refusals over all servers', async () => {
      const sale = await stack.createSale({ stock: 2 });
      await times(2, (index) => orderOf(buyer(index), sale.id));
      await times(2, (index) => untilShown(buyer(index), `/api/sales/${sale.id}`, { state: 'sold_out' }));
      await times(3, (index) => buyer(index + 2).buy(sale.id));
      await untilShown(stack.admin, `${adminPath(sale)}/live`, {
        requests: 7,
        admitted: 2,
        refused: { sold_out: 3 },
        backlog: 0,
      });
    });

    it('are listed by state and group', async () => {
      const fields = {
        upcoming: { startsAt: inSeconds(600) },
        open: {},
        paused: {},
        sold_out: { stock: 0 },
        ended: { endsAt: inSeconds(-1) },
      };
      for (const [id, more] of Object.entries(fields))
        await stack.createSale({ id, groupId: 'states', ...more });
      await bodyOf(stack.admin.post('/api/admin/sales/paused/pause'));
      for (const state of Object.keys(fields)) {
        const items = await allOf(stack.client(), `/api/sales?groupId=states&state=${state}`);
        expect(items.map((sale) => [sale.id, sale.state])).to.deep.equal([[state, state]]);
      }
      expectRefusal(await stack.client().get('/api/sales?state=closed'), 'invalid', /^state/);
    });

    it('page their orders, each once', async () => {
      const sale = await stack.createSale({ stock: 300 });
      const ids = idsOf(await settleCrowd(stack, `sale:${sale.id}`, 200)).sort();
      expect(idsOf(await allOf(stack.admin, `${adminPath(sale)}/orders`))).to.deep.equal(ids);
      const search = `/api/admin/orders?saleId=${sale.id}`;
      expect(idsOf(await allOf(stack.admin, `${search}&status=confirmed`))).to.deep.equal(ids.reverse());
      expect(await allOf(stack.admin, `${search}&userId=crowd-7`)).to.have.length(1);
      expect(await allOf(stack.admin, `${search}&status=paid`)).to.have.length(0);
      expectRefusal(await stack.admin.get(`${search}&after=1`), 'invalid', /^after/);
    });
  });

  it('are paged, each once, also when many start together', async () => {
    const input = SaleInput.parse(saleInput());
    const edits = Array.from({ length: 205 }, (_, index) => ({ id: `many-${index}`, apply: () => input }));
    await withEngineOf(stack, (engine) => saveSales(engine, 'test', edits));
    for (const path of ['/api/sales', '/api/admin/sales']) {
      const ids = idsOf(await allOf(stack.admin, path));
      expect(ids.filter((id) => id.startsWith('many-'))).to.have.members(idsOf(edits));
    }
  });

  it('have their orders searched together, newest first, whatever their statuses and the shares between', async () => {
    const [confirmed, unpaid] = [
      await stack.createSale({ stock: 300 }),
      await stack.createSale({ stock: 300, payWithinSeconds: 600 }),
    ];
    const envelope = await stack.createEnvelope({ shares: 120, amountMinor: 1200 });
    const [some, others, shares] = await Promise.all(
      [`sale:${confirmed.id}`, `sale:${unpaid.id}`, `envelope:${envelope.id}`].map(async (dropId) =>
        idsOf(await settleCrowd(stack, dropId, 120)),
      ),
    );
    const ours = new Set([...some, ...others, ...shares]);
    const found = async (query) =>
      idsOf(await allOf(stack.admin, `/api/admin/orders${query}`)).filter((id) => ours.has(id));
    expect(await found('')).to.deep.equal(some.concat(others).sort().reverse());
    expect(await found('?status=unpaid')).to.deep.equal(others.sort().reverse());
    expect(await found('?status=confirmed')).to.deep.equal(some.sort().reverse());
    expect(await found('?status=cancelled')).to.deep.equal([]);
  });

  it('are found by part of their id, title, SKU or group, and by state', async () => {
    const input = (fields) => stack.createSale(fields).then(({ id }) => id);
    const [teapot, sneaker] = [
      await input({ title: 'Éclat 茶壶 100% 🫖', sku: 'TP_1' }),
      await input({ title: 'Sneaker 1000', sku: 'TPX1', groupId: 'runners' }),
    ];
    await stack.admin.post(`/api/admin/sales/${sneaker}/pause`);
    const found = async (query) =>
      idsOf(await allOf(stack.admin, `/api/admin/sales?${String(new URLSearchParams(query))}`));

    for (const words of ['éCLAT', '茶壶', '100%', 'tp_1'])
      expect(await found({ words })).to.deep.equal([teapot]);
    expect(await found({ words: 'RUNNERS' })).to.deep.equal([sneaker]);
    expect(await found({ words: sneaker })).to.include(sneaker);
    for (const words of ['🚀', 'sale:', 'null', 'title', "'?"])
      expect(await found({ words })).to.deep.equal([]);
    expect(await found({ words: 'tp', state: 'paused' })).to.deep.equal([sneaker]);
    expect(await found({ words: 'tp', state: 'open' })).to.deep.equal([teapot]);
  });

  it('let a CDN keep public reads for a second, and nothing private', async () => {
    const sale = await stack.createSale();
    const campaign = await stack.createCampaign();
    const cacheControl = async (client, path) => (await client.get(path)).headers['cache-control'];
    for (const path of [
      '/api/sales',
      `/api/sales/${sale.id}`,
      `/api/campaigns/${campaign.id}`,
      '/api/config',
    ]) {
      expect(await cacheControl(stack.client(), path)).to.equal('public, max-age=0, s-maxage=1');
    }
    for (const path of [
      '/api/time',
      '/api/orders',
      `/api/sales/${sale.id}/result`,
      `/api/campaigns/${campaign.id}`,
    ]) {
      expect(await cacheControl(buyer(), path)).to.equal('no-store');
    }
    expect(await cacheControl(stack.admin, '/api/admin/sales')).to.equal('no-store');
    expect(await cacheControl(stack.client(), '/api/sales/unknown')).to.equal('no-store');
  });

  it('are offered to scripts of the listed origins alone', async () => {
    const from = async (origin) => (await stack.client().get('/api/sales', { origin })).headers;
    expect(await from('https://shop.example')).to.include({
      'access-control-allow-origin': 'https://shop.example',
      vary: 'Origin',
    });
    expect(await from('https://other.example')).not.to.have.property('access-control-allow-origin');
  });
});
