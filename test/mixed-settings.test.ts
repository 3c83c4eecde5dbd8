import { expect } from 'chai';
import { SaleInput } from '../core/api/sales.ts';
import { saveSales } from '../engine/sales/sales.ts';
import { bodyOf, eventsAbout, orderOf } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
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

  it('do without them once those have started without', async () => {
    await Promise.all([stack.stopServers(), stack.stopWorkers()]);
    const bare = { ...NO_WEBHOOK, ...NO_CHECKOUT };
    await Promise.all([stack.startServer(bare), stack.startWorker(bare)]);
    const sale = await saleFromBareCommand('alone');
    expect(sale.payWithinSeconds).to.equal(null);
    await orderAndPay(sale.id);
    expect(await eventsAbout(stack, { saleId: sale.id })).to.deep.equal([]);
  });
});
