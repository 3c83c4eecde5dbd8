import { expect } from 'chai';
import { createKey, listKeys, revokeKey } from '../engine/operators/keys.ts';
import { allOf, bodyOf, expectRefusal, orderOf, times } from './support/answers.ts';
import { saleInput } from './support/stack.ts';
import { useStack, withEngineOf } from './support/suite.ts';

describe('operators', () => {
  const stack = useStack();
  const keys = {};
  const as = (role) => stack.client(keys[role]);
  const historyOf = async (subject) =>
    (await allOf(stack.admin, `/api/admin/changes?subject=${subject}`)).reverse();

  before(() =>
    withEngineOf(stack, async (engine) => {
      for (const role of ['admin', 'editor', 'shop', 'viewer', 'monitor']) {
        keys[role] = await createKey(engine, 'test', `the-${role}`, role);
      }
    }),
  );

  const ORDER = '0'.repeat(21);
  const rights = {
    'GET sales': 'editor viewer',
    'PUT sales/x': 'editor',
    'DELETE sales/x': 'editor',
    'POST sales/x/pause': 'editor',
    'PATCH sales/x': 'editor',
    'POST sales/x/call-off': 'editor',
    'POST preload': 'editor',
    'GET refunds': 'shop viewer',
    [`POST refunds/${ORDER}/done`]: 'shop',
    'GET audit': 'viewer',
    'GET sales/x/orders.csv': 'shop viewer',
    'GET orders': 'shop viewer',
    [`POST orders/${ORDER}/pay`]: 'shop',
    [`POST orders/${ORDER}/cancel`]: 'shop',
    'GET statement': 'shop viewer',
    'GET envelopes/x': 'shop viewer',
    'POST envelopes/x/pay': 'shop',
    'PUT campaigns/x/members/buyer-1': 'shop',
    'PUT envelopes/x': '',
    'POST envelopes/x/cancel': '',
    'PUT campaigns/x': '',
    'GET changes': 'viewer',
    [`POST events/${ORDER}/replay`]: '',
  };
  it('may do what their role covers, and no more', async () => {
    for (const [call, allowed] of Object.entries(rights)) {
      const [method, path] = call.split(' ');
      for (const role of Object.keys(keys)) {
        const { status } = await as(role).call(method, `/api/admin/${path}`);
        const expected = role === 'admin' || allowed.includes(role) ? [200, 400, 404] : [403];
        expect(status, `${role}: ${call}`).to.be.oneOf(expected);
      }
    }
  });

  it('need the right to cancel orders, to call a sale off with its paid ones', async () => {
    const { id } = await stack.createSale();
    expectRefusal(
      await as('editor').post(`/api/admin/sales/${id}/call-off`, { cancelPaid: true }),
      'forbidden',
    );
  });

  it('get the metrics and nothing else with the role monitor', async () => {
    await bodyOf(as('monitor').get('/metrics'));
    const { paths } = await bodyOf(stack.client().get('/openapi.json'));
    for (const [path, methods] of Object.entries(paths).filter(([name]) => name.startsWith('/api/admin'))) {
      for (const method of Object.keys(methods))
        expectRefusal(
          await as('monitor').call(method.toUpperCase(), path.replace(/{\w+}/g, ORDER)),
          'forbidden',
        );
    }
  });

  it('need a key on every route of the admin API', async () => {
    const { paths } = await bodyOf(stack.client().get('/openapi.json'));
    const guarded = Object.entries(paths).filter(([path]) => path.startsWith('/api/admin'));
    expect(guarded.length).to.be.above(20);
    for (const [path, methods] of guarded) {
      for (const method of Object.keys(methods)) {
        const answer = await stack
          .client('sk_guess')
          .call(method.toUpperCase(), path.replace(/{\w+}/g, ORDER));
        expectRefusal(answer, 'unauthenticated');
      }
    }
  });

  it('have keys that are stored hashed, and refused as soon as they are revoked', () =>
    withEngineOf(stack, async (engine) => {
      const key = await createKey(engine, 'test', 'night-shift', 'editor');
      expect(await bodyOf(stack.client(key).get('/api/admin/me'))).to.deep.equal({
        name: 'night-shift',
        role: 'editor',
      });
      const stored = [await stack.db('operator_keys'), await stack.db('changes'), await listKeys(engine)];
      expect(JSON.stringify(stored)).to.include('night-shift').and.not.include(key.slice(3));
      await revokeKey(engine, 'test', 'night-shift');
      expectRefusal(await stack.client(key).get('/api/admin/me'), 'unauthenticated');
      expect(await createKey(engine, 'test', 'night-shift', 'admin')).to.include({ code: 'conflict' });
      expect((await historyOf('key:night-shift')).map(({ action }) => action)).to.deep.equal([
        'create',
        'revoke',
      ]);
    }));

  it('leave a history of who changed what and when, without what changed nothing', async () => {
    const startedAt = Date.now();
    const input = saleInput({ payWithinSeconds: 600 });
    const path = '/api/admin/sales/teapot';
    await bodyOf(stack.admin.put(path, input));
    await times(2, () => bodyOf(as('editor').put(path, { ...input, stock: 25 })));
    const order = await orderOf(stack.buyer('buyer-1'), 'teapot');
    expectRefusal(await as('editor').put(path, { ...input, stock: 0 }), 'conflict');
    await times(2, () => bodyOf(as('admin').post(`${path}/pause`)));
    for (const action of ['extend', 'cancel'])
      await bodyOf(as('shop').post(`/api/admin/orders/${order.id}/${action}`));

    const history = [...(await historyOf('sale:teapot')), ...(await historyOf(`order:${order.id}`))];
    expect(history.map(({ operator, action }) => `${operator} ${action}`)).to.deep.equal([
      'admin-token create',
      'the-editor update',
      'the-admin pause',
      'the-shop extend',
      'the-shop cancel',
    ]);
    expect(history[1].fields).to.deep.equal({ stock: { from: 10, to: 25 } });
    for (const { at } of history) expect(Date.parse(at)).to.be.within(startedAt, Date.now());
  });

  it('see the health of the process and of each service', async () => {
    await bodyOf(stack.client().get('/healthz'));
    const readiness = await bodyOf(stack.client().get('/readyz'));
    expect(readiness).to.deep.equal({ ready: true, redis: true, mysql: true, rabbitmq: true });
  });
});
