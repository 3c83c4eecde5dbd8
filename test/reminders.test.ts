import { expect } from 'chai';
import { Reminders } from '../engine/sales/reminders.ts';
import { bodyOf } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { dropRow } from './support/ledger.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { useStack, withEngineOf } from './support/suite.ts';

describe('reminders', function () {
  this.timeout(120_000);
  const stack = useStack({ webhooks: true, workers: 2, env: { SECKILL_WEBHOOK_EVENTS: 'sale.reminder' } });
  const later = (fields = {}) => stack.createSale({ startsAt: inSeconds(1800), ...fields });
  const call = (method, sale, userId) => stack.buyer(userId).call(method, `/api/sales/${sale.id}/reminder`);
  const ask = (sale, userId) => bodyOf(call('PUT', sale, userId));
  const change = (sale, fields) => bodyOf(stack.admin.patch(`/api/admin/sales/${sale.id}`, fields));
  const countOf = async (sale) => (await bodyOf(stack.admin.get(`/api/admin/sales/${sale.id}`))).reminders;

  /** Who has an event, once a worker has nothing more to send for the sale. */
  async function reminded(sale) {
    await eventually(
      async () => ((await dropRow(stack, `sale:${sale.id}`)).remind_at ?? Infinity) > Date.now() + 60_000,
      { withinMs: 60_000 },
    );
    const bodies = await stack.db('events').where('type', 'sale.reminder').pluck('body');
    return bodies
      .map((body) => JSON.parse(body).data)
      .filter(({ saleId }) => saleId === sale.id)
      .map(({ userId }) => userId)
      .sort();
  }

  it('keeps what each buyer wants, and counts them for the operator', async () => {
    const sale = await later();
    expect((await call('GET', sale, 'ann')).body).to.eql({ wanted: false });
    await Promise.all(['ann', 'ann', 'Ann', 'bob'].map((userId) => ask(sale, userId)));
    for (const userId of ['bob', 'bob', 'cat'])
      expect((await call('DELETE', sale, userId)).body).to.eql({ wanted: false });

    expect((await call('GET', sale, 'ann')).body).to.eql({ wanted: true });
    expect((await call('GET', sale, 'bob')).body).to.eql({ wanted: false });
    expect(await countOf(sale)).to.equal(2);
    expect((await stack.admin.get(`/api/admin/sales/${sale.id}`)).body.etag).to.equal(sale.etag);
    expect((await stack.client().get('/api/config')).body.sendsReminders).to.equal(true);
  });

  it('tells the shop once of each who asked, five minutes before the start, wherever that moves', async () => {
    const sale = await later({ sku: 'POT-1' });
    for (const userId of ['ann', 'bob', 'cat', 'scalper']) await ask(sale, userId);
    await call('DELETE', sale, 'cat');
    await bodyOf(stack.admin.put('/api/admin/blocks/scalper', {}));
    // A transaction goes by blocks that are up to a quarter of a second old.
    const blockedAt = Date.now();
    await eventually(() => Date.now() > blockedAt + 500);
    const moved = await change(sale, { startsAt: inSeconds(3000) });
    expect((await dropRow(stack, `sale:${sale.id}`)).remind_at).to.equal(
      Date.parse(moved.startsAt) - 300_000,
    );
    expect(await reminded(sale)).to.eql([]);

    const { startsAt } = await change(sale, { startsAt: inSeconds(290) });
    expect(await reminded(sale)).to.eql(['ann', 'bob']);
    const event = await eventually(
      () =>
        stack.receiver.events.find(({ data }) => data.saleId === sale.id && data.userId === 'ann') ?? false,
    );
    expect(event.data).to.eql({
      saleId: sale.id,
      userId: 'ann',
      title: 'Teapot',
      option: null,
      sku: 'POT-1',
      startsAt,
    });

    await change(sale, { startsAt: inSeconds(3000) });
    await call('DELETE', sale, 'ann');
    await ask(sale, 'ann');
    await change(sale, { startsAt: inSeconds(280) });
    await ask(sale, 'dan');
    expect(await reminded(sale)).to.eql(['ann', 'bob', 'dan']);
  });

  it('sends more than one step takes exactly once, with two workers', async () => {
    const sale = await later();
    const userIds = Array.from({ length: 3200 }, (_, at) => `fan-${10_000 + at}`);
    await withEngineOf(stack, async (engine) => {
      const reminders = new Reminders(engine);
      await Promise.all(userIds.map((userId) => reminders.set({ id: `sale:${sale.id}` }, userId, true)));
    });
    expect(await countOf(sale)).to.equal(userIds.length);
    await change(sale, { startsAt: inSeconds(290) });
    expect(await reminded(sale)).to.eql(userIds);
  });

  it('waits while a sale is paused or hidden, and sends none for one that is called off', async () => {
    const [paused, hidden, off] = await Promise.all([later(), later(), later()]);
    for (const sale of [paused, hidden, off]) await ask(sale, 'ann');
    await bodyOf(stack.admin.post(`/api/admin/sales/${paused.id}/pause`));
    await change(paused, { startsAt: inSeconds(290) });
    await change(hidden, { startsAt: inSeconds(290), visibleAt: inSeconds(280) });
    await bodyOf(stack.admin.post(`/api/admin/sales/${off.id}/call-off`));
    for (const sale of [paused, hidden, off]) expect(await reminded(sale)).to.eql([]);
    expect((await dropRow(stack, `sale:${off.id}`)).remind_at).to.equal(null);

    await bodyOf(stack.admin.post(`/api/admin/sales/${paused.id}/resume`));
    await change(hidden, { visibleAt: null });
    for (const sale of [paused, hidden]) expect(await reminded(sale)).to.eql(['ann']);
  });

  it('refuses for a sale that has started, has ended or is hidden, and for a blocked buyer', async () => {
    const refusalAt = async (fields, userId = 'ann') => (await call('PUT', await later(fields), userId)).body;
    expect((await refusalAt({ startsAt: inSeconds(-60) })).errors[0].code).to.equal('already_started');
    expect((await refusalAt({ startsAt: inSeconds(-60), endsAt: inSeconds(-30) })).code).to.equal('ended');
    expect((await refusalAt({ visibleAt: inSeconds(900) })).code).to.equal('not_found');
    await bodyOf(stack.admin.put('/api/admin/blocks/tout', {}));
    await eventually(async () => (await refusalAt({}, 'tout')).code === 'blocked');
  });

  it('erases those of a deleted sale, and lets no new sale inherit them', async () => {
    const sale = await later();
    await ask(sale, 'ann');
    expect((await stack.admin.delete(`/api/admin/sales/${sale.id}`)).status).to.equal(204);
    const again = await stack.admin.put(`/api/admin/sales/${sale.id}`, saleInput());
    expect(again.body.errors[0].code).to.equal('being_removed');
    await eventually(async () => !(await stack.db('reminders').where('drop_id', `sale:${sale.id}`).first()));
  });

  it('gives a calendar file whose lines are short and whose title stays text', async () => {
    const title = `Tea; 2,5 l\\\nEND:VEVENT ${'茶壶😀'.repeat(20)} ${'long '.repeat(18)}pot`;
    const sale = await later({
      title,
      startsAt: '2099-03-01T10:00:00+08:00',
      endsAt: '2099-04-01T00:00:00Z',
    });
    const { body, headers } = await stack.client().get(`/api/sales/${sale.id}/calendar.ics`);
    expect(headers['content-type']).to.equal('text/calendar; charset=utf-8');
    for (const line of body.split('\r\n')) expect(Buffer.byteLength(line)).to.be.at.most(75);
    expect(body.replaceAll('\r\n ', '').split('\r\n')).to.include.members([
      'DTSTART:20990301T020000Z',
      `SUMMARY:Tea\\; 2\\,5 l\\\\\\n${title.split('\n')[1]}`,
      `URL:${stack.url}/sales/${sale.id}`,
      'TRIGGER:-PT5M',
    ]);
  });
});
