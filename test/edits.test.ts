import { expect } from 'chai';
import { bodyOf, expectRefusal, orderOf, tally, times } from './support/answers.ts';
import { saleInput } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe("operators' calls", () => {
  const stack = useStack({ servers: 2 });
  const admin = (server = 0) => stack.client(stack.env.SECKILL_ADMIN_TOKEN, { server });

  it('ignore no parameter and no field, on any route', async () => {
    const { paths } = await bodyOf(stack.client().get('/openapi.json'));
    const sale = await stack.createSale({ id: 'known' });
    const order = await orderOf(stack.buyer('buyer-1'), sale.id);
    let checked = 0;
    for (const [template, methods] of Object.entries(paths).filter(([path]) =>
      path.startsWith('/api/admin/'),
    )) {
      const id = /^\/api\/admin\/(orders|events|refunds)/.test(template) ? order.id : sale.id;
      const path = template.replaceAll(/{\w+}/g, id);
      for (const method of Object.keys(methods).map((name) => name.toUpperCase())) {
        const answers = [await admin().call(method, `${path}?user_id=x`)];
        if (method !== 'GET' && !path.endsWith('preload'))
          answers.push(await admin().call(method, path, { user_id: 'x' }));
        for (const { status, body } of answers) {
          expect(
            [status, body.errors?.map(({ field }) => field).includes('user_id')],
            `${method} ${template}`,
          ).to.deep.equal([400, true]);
          checked++;
        }
      }
    }
    expect(checked).to.be.above(50);
    expect(await bodyOf(admin().get(`/api/admin/orders/${order.id}`))).to.include({ status: 'confirmed' });
  });

  const kinds = {
    sale: {
      create: () => stack.createSale({ stock: 200, sku: 'A-1', maxPerBuyer: 2 }),
      field: 'stock',
      optional: 'sku',
      input: saleInput(),
    },
    campaign: {
      create: () => stack.createCampaign({ dailyLimit: 200, budgetMinor: 900 }),
      field: 'dailyLimit',
      optional: 'budgetMinor',
      input: { title: 'Gala', timeZone: 'UTC' },
    },
  };
  for (const [kind, { create, field, optional, input }] of Object.entries(kinds)) {
    describe(`on a ${kind}`, () => {
      let path;
      let seen;
      beforeEach(async () => {
        path = `/api/admin/${kind}s/${(await create()).id}`;
        seen = await admin().get(path);
      });
      const ifSeen = () => ({ 'if-match': seen.headers.etag });

      it('take back what GET gave', async () => {
        expect(await bodyOf(admin().put(path, seen.body, ifSeen()))).to.deep.equal(seen.body);
        expect(seen.body.etag).to.equal(seen.headers.etag);
      });

      it('patch some fields and keep the others', async () => {
        const headers = { 'content-type': 'application/merge-patch+json' };
        const patched = await bodyOf(admin().patch(path, { title: 'New', [optional]: null }, headers));
        expect(patched).to.deep.equal({ ...seen.body, title: 'New', [optional]: null, etag: patched.etag });
        expect(patched.etag).not.to.equal(seen.body.etag);
        expectRefusal(await admin().patch(path, { title: null }), 'invalid', /^title/);
        expectRefusal(await admin().patch(`${path}-unknown`, { title: 'New' }), 'not_found');
      });

      it('let one of two who add at once succeed, and tell the other', async () => {
        const answers = await times(2, (server) => admin(server).patch(path, { [field]: 250 }, ifSeen()));
        expect(tally(answers, ({ status }) => status)).to.deep.equal({ 200: 1, 412: 1 });
        expectRefusal(await admin().put(path, input, ifSeen()), 'changed_meanwhile');
        expect(await bodyOf(admin().get(path))).to.include({ [field]: 250 });
      });

      it('create without replacing, when asked to', async () => {
        expectRefusal(await admin().put(path, input, { 'if-none-match': '*' }), 'changed_meanwhile');
        expect((await admin().put(`${path}-new`, input, { 'if-none-match': '*' })).status).to.equal(201);
      });
    });
  }

  it("keep a sale's tag through its orders, and hold every change to it", async () => {
    const { id, etag } = await stack.createSale();
    const path = `/api/admin/sales/${id}`;
    await orderOf(stack.buyer('buyer-1'), id);
    await bodyOf(admin().patch(path, { stock: 20 }, { 'if-match': etag }));
    for (const verb of ['pause', 'resume', 'call-off'])
      expectRefusal(
        await admin().post(`${path}/${verb}`, undefined, { 'if-match': etag }),
        'changed_meanwhile',
      );
    expectRefusal(await admin().delete(path, { 'if-match': etag }), 'changed_meanwhile');
  });
});
