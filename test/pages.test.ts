import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import express from 'express';
import { brandOf } from '../core/brand.ts';
import { pages } from '../server/pages.ts';
import { bundle, bundleWidget } from '../web/bundle.ts';
import { clientOf } from './support/client.ts';

const storefront = { brand: () => brandOf(null), preview: async () => undefined };

async function serve(router) {
  const server = express()
    .use(router)
    .use((_request, response) => response.status(404).send('left to the server'))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { ...clientOf(`http://127.0.0.1:${server.address().port}`), close: () => server.close() };
}

describe('the pages as files', () => {
  let site;
  let buyerFiles;
  before(async () => {
    [buyerFiles] = await Promise.all([bundle('buyer'), bundle('console'), bundleWidget()]);
    site = await serve(pages(storefront));
  });
  after(() => site?.close());

  const scriptOf = async (address) =>
    /<script type="module" src="(.+?)"/.exec((await site.get(address)).body)?.[1];

  it('serves the buyer pages at their addresses, and the console under /admin', async () => {
    for (const address of [
      '/',
      '/sales/a',
      '/orders',
      '/envelopes',
      '/envelopes/a',
      '/campaigns/a?from=mail',
    ]) {
      expect(await scriptOf(address), address).to.match(/^\/assets\/buyer-\w{8}\.js$/);
    }
    for (const address of ['/admin', '/admin/', '/admin/sales/a']) {
      expect(await scriptOf(address), address).to.match(/^\/assets\/console-\w{8}\.js$/);
    }
  });

  it("keeps all of a buyer's script under 50 kB gzipped, the challenge's chunk included", () => {
    const scripts = buyerFiles.filter((file) => file.endsWith('.js'));
    expect(scripts.map((file) => basename(file).split('-')[0])).to.have.members(['buyer', 'solve']);
    const bytes = scripts.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
    expect(bytes).to.be.below(50_000);
  });

  it('serves the widget to any site, whole in under 40 kB gzipped', async () => {
    const { headers, body } = await site.get('/widget.js', { 'accept-encoding': 'gzip' });
    expect(headers).to.include({
      'content-encoding': 'gzip',
      'cache-control': 'public, max-age=300',
      'cross-origin-resource-policy': 'cross-origin',
    });
    expect(body).to.include('seckill-sale').and.not.include('import(');
    expect(gzipSync(body).length).to.be.below(40_000);
  });

  it('sends a hashed asset precompressed, to be cached for good', async () => {
    const address = await scriptOf('/');
    const source = readFileSync(
      buyerFiles.find((file) => file.endsWith(address)),
      'utf8',
    );
    for (const [accepted, sent] of [
      ['gzip, br', 'br'],
      ['gzip', 'gzip'],
      ['identity', undefined],
    ]) {
      const { headers, body } = await site.get(address, { 'accept-encoding': accepted });
      expect(headers['content-encoding']).to.equal(sent);
      expect(headers).to.include({
        'cache-control': 'public, max-age=31536000, immutable',
        vary: 'Accept-Encoding',
      });
      expect(headers['content-type']).to.match(/javascript/);
      expect(body).to.equal(source);
    }
  });

  it('lets a page be cached only briefly, under a strict policy', async () => {
    for (const address of ['/', '/admin']) {
      const { headers } = await site.get(address);
      expect(headers['cache-control']).to.equal('public, max-age=10');
      expect(headers['content-security-policy'].split(';')).to.include.members([
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "frame-ancestors 'none'",
      ]);
    }
  });

  it('serves the sample pictures', async () => {
    for (const name of [
      'headphones',
      'sneakers',
      'teapot',
      'camera',
      'keyboard',
      'backpack',
      'watch',
      'lamp',
    ]) {
      expect((await site.get(`/samples/${name}.svg`)).headers['content-type'], name).to.equal(
        'image/svg+xml',
      );
    }
  });

  it('leaves unknown addresses to the server', async () => {
    for (const address of [
      '/nothing',
      '/api/sales',
      '/sales/a/b',
      '/assets',
      '/assets/no.js',
      '/samples/no.svg',
    ]) {
      expect((await site.get(address)).body, address).to.equal('left to the server');
    }
    expect((await site.post('/orders')).body).to.equal('left to the server');
  });

  it('leaves everything to the server when the pages are not built', async () => {
    const unbuilt = await serve(pages(storefront, new URL('never-built', import.meta.url).pathname));
    for (const address of ['/', '/admin', await scriptOf('/')]) {
      expect((await unbuilt.get(address)).body, address).to.equal('left to the server');
    }
    unbuilt.close();
  });
});
