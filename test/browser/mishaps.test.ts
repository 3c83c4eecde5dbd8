import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { see } from './chromium.ts';
import { button, recordCalls, useStorefront } from './storefront.ts';

describe('a purchase ends in the true result', () => {
  const front = useStorefront();

  async function readyToBuy(fields = {}) {
    const sale = await front.stack.createSale(fields);
    const page = await front.visit(`/sales/${sale.id}`, 'buyer-1');
    await button(page, 'Buy now').waitFor();
    return { sale, page, calls: recordCalls(page) };
  }

  async function expectOneOrder(page, sale) {
    await see(page, 'You got it!');
    expect(await front.ordersOf(sale)).to.have.lengthOf(1);
  }

  it('after a double tap', async () => {
    const { sale, page, calls } = await readyToBuy();
    // Both in one turn, before the page can draw the button as busy.
    await button(page, 'Buy now').evaluate((element) => [element.click(), element.click()]);
    await expectOneOrder(page, sale);
    expect(calls(/^POST/)).to.have.lengthOf(2);
  });

  it('after a reload in the queue', async () => {
    const { sale, page } = await readyToBuy();
    await front.stack.stopWorkers();
    try {
      await button(page, 'Buy now').click();
      await see(page, 'You are in the queue.');
      await page.reload();
      await see(page, 'You are in the queue.');
    } finally {
      await front.stack.startWorker();
    }
    await expectOneOrder(page, sale);
  });

  it('after a reload with the post still on its way', async () => {
    const { sale, page } = await readyToBuy();
    let held = false;
    await page.route('**/buy/*', (route) => (held ? route.continue() : (held = true)));
    await button(page, 'Buy now').click();
    await eventually(() => held);
    await page.reload();
    await expectOneOrder(page, sale);
  });

  it('after a lost reply, though its own order made the sale sell out', async () => {
    const { sale, page, calls } = await readyToBuy({ stock: 1 });
    front.allowFailedLoad(/\/buy\//, 'net::ERR_CONNECTION_RESET');
    let lost;
    const loseReply = async (route) => {
      lost = await route.fetch();
      await route.abort('connectionreset');
    };
    await page.route('**/buy/*', loseReply, { times: 1 });
    await button(page, 'Buy now').click();
    await expectOneOrder(page, sale);
    expect(lost.ok()).to.equal(true);
    expect(calls(/\/path /), 'the same path is posted again').to.have.lengthOf(1);
  });

  it('after a restart of the server', async () => {
    const { sale, page, calls } = await readyToBuy();
    front.allowFailedLoad(/\/api\//, 'net::ERR_');
    const { port } = new URL(front.stack.url);
    await front.stack.stopServers();
    try {
      await button(page, 'Buy now').click();
      await see(page, 'We keep trying');
    } finally {
      await front.stack.startServer({ PORT: port });
    }
    await expectOneOrder(page, sale);
    expect(calls(/ 429$/)).to.deep.equal([]);
  });

  it("after a proxy's error pages, backing off between tries", async () => {
    const { sale, page } = await readyToBuy();
    front.allowFailedLoad(/\/path$/, 502);
    const triedAt = [];
    await page.route('**/path', (route) =>
      triedAt.push(Date.now()) <= 3
        ? route.fulfill({ status: 502, body: '<h1>Bad Gateway</h1>' })
        : route.continue(),
    );
    await button(page, 'Buy now').click();
    await expectOneOrder(page, sale);
    expect(triedAt).to.have.lengthOf(4);
    expect(triedAt[3] - triedAt[2]).to.be.at.least(2400);
  });

  it('after winning on another device', async () => {
    const { sale, page } = await readyToBuy({ stock: 1 });
    front.allowFailedLoad(/\/path$/, 409);
    await page.route('**/path', async (route) => {
      await front.stack.buyer('buyer-1').buy(sale.id);
      await eventually(async () => (await front.stack.buyer('buyer-2').buy(sale.id)).status === 409);
      await route.continue();
    });
    await button(page, 'Buy now').click();
    await expectOneOrder(page, sale);
    expect(await page.getByText('Others were faster').count()).to.equal(0);
  });

  it('and frantic tapping stays within the limits', async () => {
    const { page, calls } = await readyToBuy({ stock: 1, maxPerBuyer: 2 });
    front.allowFailedLoad(/\/buy\//, 409);
    await page.getByLabel('Quantity').selectOption('2');
    await button(page, 'Buy now').evaluate((element) => setInterval(() => element.click(), 10));
    await eventually(() => calls(/\/path /).length > 12, { withinMs: 20_000 });
    expect(calls(/ 429$/)).to.deep.equal([]);
  });
});
