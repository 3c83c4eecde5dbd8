import { expect } from 'chai';
import { bundle } from '../../web/bundle.ts';
import { startStackWithShop } from '../support/shop.ts';
import { useWebKit } from './webkit.ts';

// Every browser on an iPhone is WebKit, and so is WeChat's there.
describe('the pages in WebKit', () => {
  const webkit = useWebKit();
  let running;
  before(async () => {
    await bundle('buyer');
    running = await startStackWithShop({ patient: true });
  });
  after(() => running?.stop());

  it('signs in, buys past a challenge, pays, and opens an envelope', async () => {
    const { stack } = running;
    const listed = async (path) => (await stack.admin.get(`/api/admin/${path}`)).body.items;
    const sale = await stack.createSale({ title: 'Celadon teapot', challenge: true });
    await webkit.go(`${stack.url}/sales/${sale.id}`);
    expect(await webkit.run('return navigator.vendor')).to.equal('Apple Computer, Inc.');

    await webkit.press(/^Sign in/);
    await webkit.type('#name', 'buyer-1');
    await webkit.press(/^Sign in$/);
    await webkit.press(/^Buy/);
    await webkit.press(/^Pay .*¥19\.90/);
    await webkit.press(/^Pay 19\.90 CNY$/);
    await webkit.press(/^Back to your orders$/);
    await webkit.see(/Celadon teapot[^]*Paid|Paid[^]*Celadon teapot/);
    const [order] = await listed(`sales/${sale.id}/orders`);
    expect(order).to.include({ userId: 'buyer-1', status: 'paid' });

    const envelope = await stack.createEnvelope({ amountMinor: 1110, split: 'equal' });
    await webkit.go(`${stack.url}/envelopes/${envelope.id}`);
    await webkit.press(/^Open/);
    await webkit.see(/You got[^]*2\.22/);
    const [share] = await listed(`envelopes/${envelope.id}/shares`);
    expect(share).to.include({ userId: 'buyer-1', amountMinor: 222 });
  }).timeout(240_000);
});
