import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { accentTokens } from '../core/accent.ts';
import { bundle } from '../web/bundle.ts';
import { bodyOf } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { skipTo } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { useStack } from './support/suite.ts';

const unescaped = (html) => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

/** What a messenger reads of a page. */
const tagsOf = (html) =>
  Object.fromEntries(
    [...html.matchAll(/<meta property="og:(\w+)" content="([^"<>]*)">/g)].map(([, name, content]) => [
      name,
      unescaped(content),
    ]),
  );

describe("the shop's brand", () => {
  const stack = useStack({ servers: 2 });
  before(() => bundle('buyer'));
  const pageAt = (path, server = 0) => stack.client(undefined, { server }).get(path);
  const brandIn = (html) => JSON.parse(/id="brand">([^<]*)<\/script>/.exec(html)[1]);
  const brand = {
    name: '</script></title> $& "茶"',
    logoUrl: '/logo.png?a="b"',
    accentColor: '#FFD400',
    homeUrl: 'https://shop.example/',
    termsUrl: null,
    privacyUrl: null,
  };

  it("is in every server's pages with no restart, as text, and under the pages' policy", async () => {
    expect(brandIn((await pageAt('/', 1)).body)).to.include({ name: 'Seckill', accentColor: null });
    expect(await bodyOf(stack.admin.put('/api/admin/site', brand))).to.eql(brand);
    expect(await bodyOf(stack.admin.get('/api/admin/site'))).to.eql(brand);

    for (const path of ['/', '/orders', '/sales/none', '/envelopes/none', '/campaigns/none']) {
      await eventually(async () => expect(brandIn((await pageAt(path, 1)).body)).to.eql(brand));
      const { body, headers } = await pageAt(path, 1);
      expect(body).not.to.include('Seckill');
      expect(unescaped(/<title>([^<]*)<\/title>/.exec(body)[1])).to.include(brand.name);
      expect(unescaped(/rel="icon" href="([^"]*)">/.exec(body)[1])).to.equal(brand.logoUrl);
      const css = /<style>(.*)<\/style>/.exec(body)[1];
      expect(css).to.include('--brand:#ffd400;--on-brand:#000000');
      expect(headers['content-security-policy'].split(';')).to.include(
        `style-src 'self' 'sha256-${hash('sha256', css, 'base64')}'`,
      );
    }
    expect((await pageAt('/api/config', 1)).body.brand).to.eql(brand);
  });

  it('records what changed, and removes what is left out', async () => {
    await bodyOf(stack.admin.put('/api/admin/site', { name: 'Tea', homeUrl: 'https://tea.example/' }));
    for (let time = 0; time < 2; time++) await bodyOf(stack.admin.put('/api/admin/site', { name: 'Tea' }));
    const { items } = await bodyOf(stack.admin.get('/api/admin/changes?subject=site:brand'));
    expect(items[0].fields).to.eql({ homeUrl: { from: 'https://tea.example/', to: null } });
  });

  for (const [field, value, code] of [
    ['name', '', 'too_small'],
    ['name', '  ', 'required'],
    ['accentColor', 'red', 'bad_color'],
    ['accentColor', '#000000}', 'bad_color'],
    ['termsUrl', 'javascript:alert(1)', 'bad_image_url'],
    ['logoUrl', 'logo.png', 'bad_image_url'],
  ]) {
    it(`refuses ${JSON.stringify(value)} as ${field}`, async () => {
      const { body } = await stack.admin.put('/api/admin/site', { name: 'Tea', [field]: value });
      expect(body.errors.map((fault) => [fault.field, fault.code])).to.eql([[field, code]]);
    });
  }

  it('gives a link to a sale its title and picture, but only once the sale is visible', async () => {
    await bodyOf(stack.admin.put('/api/admin/site', { name: 'Tea' }));
    const shown = { title: '<b>"Pot"</b>', description: 'Fired & glazed' };
    const times = { visibleAt: inSeconds(600), startsAt: inSeconds(1200) };
    const { id } = await stack.createSale({ ...shown, ...times, imageUrl: '/pot.png' });
    await eventually(async () => brandIn((await pageAt('/')).body).name === 'Tea');
    expect((await pageAt(`/sales/${id}`)).body).to.equal((await pageAt('/sales/none')).body);

    await skipTo(stack, `sale:${id}`, 'visibleAt');
    await eventually(async () =>
      expect(tagsOf((await pageAt(`/sales/${id}`)).body)).to.include({
        ...shown,
        image: `${stack.url}/pot.png`,
      }),
    );
  });

  it('gives a link to an envelope a picture and its greeting, and neither amount nor sender', async () => {
    const offer = { greeting: '恭喜发财', senderName: 'Grandma', amountMinor: 876_543 };
    const { id } = await stack.createEnvelope(offer);
    const html = await eventually(async () => {
      const { body } = await pageAt(`/envelopes/${id}`);
      return tagsOf(body).description === offer.greeting && body;
    });
    expect(html).not.to.match(/Grandma|8,?765\.?43/);
    expect((await pageAt(tagsOf(html).image)).headers['content-type']).to.equal('image/png');

    const campaign = await stack.createCampaign();
    const secret = await stack.createEnvelope({
      ...offer,
      campaignId: campaign.id,
      startsAt: inSeconds(3600),
    });
    expect((await pageAt(`/envelopes/${secret.id}`)).body).to.equal((await pageAt('/envelopes/none')).body);
  });
});

describe('an accent colour', () => {
  const [light, dark] = readFileSync('web/shared/tokens.css', 'utf8')
    .split('@media')
    .map((css) =>
      Object.fromEntries([...css.matchAll(/(--[\w-]+): (#\w+);/g)].map((match) => match.slice(1))),
    );

  function luminance(color) {
    const channels =
      color.length === 4 ? color.match(/\w/g).map((digit) => digit + digit) : color.match(/\w\w/g);
    const [red, green, blue] = channels.map((hex) => {
      const value = Number.parseInt(hex, 16) / 255;
      return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  }
  const contrast = (a, b) => Math.max(luminance(a) / luminance(b), luminance(b) / luminance(a));

  it("is readable on each of the pages' backgrounds, in light and dark, whatever it is", () => {
    const levels = ['00', '24', '49', '6d', '77', '92', 'b6', 'db', 'ff'];
    const colors = levels.flatMap((r) => levels.flatMap((g) => levels.map((b) => `#${r}${g}${b}`)));
    const pairs = [
      ['--on-brand', '--brand'],
      ...['--page', '--surface', '--sunken', '--accent-soft'].map((background) => ['--accent', background]),
      ...['--text', '--muted'].map((text) => [text, '--accent-soft']),
    ];
    for (const color of colors) {
      for (const [theme, own] of Object.entries({ light, dark })) {
        const tokens = { ...own, ...accentTokens(color)[theme] };
        for (const [text, background] of pairs)
          expect(contrast(tokens[text], tokens[background]), `${color} ${theme} ${text}`).to.be.at.least(4.5);
        expect(contrast(tokens['--brand'], tokens['--surface']), color).to.be.at.least(1.3);
      }
    }
  });

  it('is left as it is where it is readable', () => {
    expect(accentTokens('#1d55b0').light).to.include({ '--brand': '#1d55b0', '--accent': '#1d55b0' });
  });
});

describe('time slots', () => {
  const stack = useStack();
  const base = Date.now();
  const hour = (hours) => new Date(base + hours * 3600_000).toISOString();
  const during = (from, to) => ({ startsAt: hour(from), endsAt: hour(to) });
  const read = (path) => bodyOf(stack.client().get(path));
  const idsAt = async (query) => (await read(`/api/sales?${query}`)).items.map(({ id }) => id);
  /** Lists are shared for half a second. */
  const expectSlots = (check) => eventually(async () => check(await read('/api/slots')));

  it('follow from the starts of the sales in view, and name the current one', async () => {
    expect(await read('/api/slots')).to.eql({ items: [], current: null });
    await stack.createSale({ id: 'old', ...during(-50, -48) });
    await stack.createSale({ id: 'morning', ...during(-6, -4) });
    await expectSlots(({ current }) => current === hour(-6));

    for (const id of ['size-41', 'size-42']) await stack.createSale({ id, groupId: 'shoe', ...during(2, 3) });
    await stack.createSale({ id: 'lamp', sku: 'L 1/灯', ...during(2, 4) });
    await stack.createSale({ id: 'hidden', sku: 'L 1/灯', visibleAt: hour(1), ...during(5, 6) });
    await stack.createSale({ id: 'mock', rehearsal: true, ...during(7, 8) });
    await expectSlots((slots) =>
      expect(slots).to.eql({
        items: [
          { ...during(-6, -4), sales: 1, products: 1 },
          { ...during(2, 4), sales: 3, products: 2 },
        ],
        current: hour(2),
      }),
    );

    await stack.createSale({ id: 'week', ...during(-30, 100) });
    await stack.createSale({ id: 'now', ...during(-1, 1) });
    await expectSlots(({ current }) => current === hour(-1));
  });

  it('are listed by their start, and sales by their exact SKU', async () => {
    expect(await idsAt(`from=${hour(2)}&to=${hour(2)}`)).to.eql(['lamp', 'size-41', 'size-42']);
    expect(await idsAt(`to=${hour(-6)}`)).to.eql(['old', 'week', 'morning']);
    expect(await idsAt(`sku=${encodeURIComponent('L 1/灯')}`)).to.eql(['lamp']);
    expect(await idsAt(`sku=${encodeURIComponent('l 1/灯')}`)).to.eql([]);
    expect((await read('/api/sales/lamp')).sku).to.equal('L 1/灯');
    expect(await stack.client().get('/api/sales?from=today')).to.include({ status: 400 });
  });

  it('give their sales by position across pages, and those without one last', async () => {
    const sales = Array.from({ length: 230 }, (_, at) => ({
      id: `item-${1000 + at}`,
      position: at % 2 ? '' : (229 - at) % 7,
    }));
    const rows = sales.map(({ id, position }) => `${id},${position},Tea,1,CNY,1,${hour(20)},${hour(21)}`);
    const sheet = ['id,position,title,price,currency,stock,starts_at,ends_at', ...rows].join('\n');
    expect(await bodyOf(stack.admin.post('/api/admin/preload?name=a.csv', Buffer.from(sheet)))).to.include({
      applied: true,
    });

    const listed = [];
    for (let after = ''; after !== null; ) {
      const { items, next } = await read(`/api/sales?from=${hour(20)}${after}`);
      listed.push(...items.map(({ id }) => id));
      after = next && `&after=${next}`;
    }
    const place = ({ position }) => (position === '' ? 7 : position);
    expect(listed).to.eql(sales.toSorted((a, b) => place(a) - place(b)).map(({ id }) => id));
  });
});
