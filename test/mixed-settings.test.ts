import { expect } from 'chai';
import { SaleInput } from '../core/api/sales.ts';
import { saveSales } from '../engine/sales/sales.ts';
import { bodyOf, eventsAbout, orderOf } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { settleCrowd } from './support/ledger.ts';
import { saleInput } from './support/stack.ts';
import { useStack, withEngineOf } from './support/suite.ts';

const CHECKOUT = 'https://shop.example/checkout';
const NO_WEBHOOK = { SECKILL_WEBHOOK_URL: '', SECKILL_WEBHOOK_SECRET: '' };
const NO_CHECKOUT = { SECKILL_CHECKOUT_URL: '' };

describe('processes with different settings', () => {
  const stack = useStack({ servers: 0, workers: 0, webhooks: true, env: { SECKILL_CHECKOUT_URL: CHECKOUT } });
  before(() => Promise.all([stack.startServer(NO_WEBHOOK), stack.startWorker(NO_CHECKOUT)]));

  async function saleFromBareCommand(id) {
    const bare = { env: { ...stack.env, ...NO_WEBHOOK, ...NO_CHECKOUT } };
    const apply = () => SaleInput.parse(saleInput());
    await withEngineOf(bare, (engine) => saveSales(engine, 'test', [{ id, apply }]));
    return bodyOf(stack.admin.get(`/api/admin/sales/${id}`));
  }
  async function orderAndPay(saleId) {
    const order = await orderOf(stack.buyer('buyer-1'), saleId);
    await bodyOf(
      stack.admin.post(`/api/admin/orders/${order.id}/pay`, { reference: 'p', amountMinor: 1990 }),
    );
    return order;
  }

  it("follow the servers' checkout and the workers' webhook", async () => {
    const sale = await saleFromBareCommand('linked');
    expect(sale.payWithinSeconds).to.equal(900);
    const order = await orderAndPay(sale.id);
    const received = (type) =>
      eventually(() => stack.receiver.events.find((event) => event.type === type) ?? false);
    expect((await received('order.created')).data.checkoutUrl).to.equal(`${CHECKOUT}?order=${order.id}`);
    expect((await received('order.paid')).data.id).to.equal(order.id);
  });

  async function restartWith(settings) {
    await Promise.all([stack.stopServers(), stack.stopWorkers()]);
    await Promise.all([stack.startServer(settings), stack.startWorker(settings)]);
  }
  const typesAbout = async ({ id }) => (await eventsAbout(stack, { saleId: id })).map(({ type }) => type);

  it('keep the payment window and the events when a setting is only missing', async () => {
    await restartWith({ ...NO_WEBHOOK, ...NO_CHECKOUT });
    const sale = await saleFromBareCommand('forgotten');
    expect(sale.payWithinSeconds).to.equal(900);
    const order = await orderAndPay(sale.id);
    expect(await typesAbout(sale)).to.have.members(['order.created', 'order.paid']);

    await stack.startWorker();
    await eventually(() =>
      stack.receiver.events.some(({ type, data }) => type === 'order.paid' && data.id === order.id),
    );
  });

  it('do without them once they are switched off', async () => {
    await restartWith({ ...NO_WEBHOOK, SECKILL_WEBHOOK_URL: 'off', SECKILL_CHECKOUT_URL: 'off' });
    const sale = await saleFromBareCommand('alone');
    expect(sale.payWithinSeconds).to.equal(null);
    await orderAndPay(sale.id);
    expect(await typesAbout(sale)).to.deep.equal([]);
  });
});

describe('a worker with the only webhook settings, which starts last', () => {
  const stack = useStack({ servers: 0, workers: 0, webhooks: true });

  it('sends the events of what happened before it', async () => {
    await stack.startServer(NO_WEBHOOK);
    const sale = await stack.createSale({ payWithinSeconds: 600 });
    const [{ id }] = await settleCrowd({ env: { ...stack.env, ...NO_WEBHOOK } }, `sale:${sale.id}`, 1);
    await bodyOf(stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: 'p', amountMinor: 1990 }));
    await bodyOf(stack.admin.post(`/api/admin/orders/${id}/cancel`));
    await stack.startWorker();
    const all = ['order.created', 'order.paid', 'order.cancelled', 'payment.refund_due'];
    await eventually(() => expect(stack.receiver.events.map(({ type }) => type)).to.have.members(all));
  });
});
