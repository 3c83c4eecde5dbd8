import { expect } from 'chai';
import { listChanges } from '../db/changes.ts';
import { createKey } from '../engine/operators/keys.ts';
import { allOf, bodyOf } from './support/answers.ts';
import { inSeconds } from './support/stack.ts';
import { useStack, withEngineOf } from './support/suite.ts';

describe('the history', () => {
  const stack = useStack();
  const changes = (query) => allOf(stack.admin, `/api/admin/changes?${query}`);
  const subjectsOf = (items) => items.map(({ subject }) => subject);
  const patch = (id, body, client = stack.admin) =>
    bodyOf(client.call('PATCH', `/api/admin/sales/${id}`, body));

  before(async () => {
    const key = await withEngineOf(stack, (engine) => createKey(engine, 'test', 'editor-1', 'editor'));
    await stack.createCampaign({ id: 'gala' });
    for (const id of ['cup', 'mug']) await stack.createSale({ id });
    await patch('cup', { stock: 11 }, stack.client(key));
  });

  it('is searched by kind, by operator and by both', async () => {
    expect(subjectsOf(await changes('kind=sale'))).to.deep.equal(['sale:cup', 'sale:mug', 'sale:cup']);
    expect(subjectsOf(await changes('operator=editor-1'))).to.deep.equal(['sale:cup']);
    expect(subjectsOf(await changes('id=gala'))).to.deep.equal(['campaign:gala']);
    expect(await changes('kind=sale&id=gala')).to.deep.equal([]);
    expect(await changes('kind=campaign&operator=editor-1')).to.deep.equal([]);
    expect(await changes('subject=sale:cup&operator=editor-1')).to.have.length(1);
  });

  it('looks at a bounded number of changes for each page of such a search', async () => {
    const pages = [];
    await withEngineOf(stack, async ({ db }) => {
      do pages.push(await listChanges(db, { kind: 'key', after: pages.at(-1)?.next }, 2));
      while (pages.at(-1).next);
    });
    expect(pages.map(({ items }) => subjectsOf(items))).to.deep.equal([[], [], ['key:editor-1']]);
  });

  it('gives each amount the currency of its time, even once the sale is gone', async () => {
    const { id } = await stack.createSale();
    for (const body of [{ priceMinor: 2590 }, { currency: 'JPY' }, { priceMinor: 300 }])
      await patch(id, body);
    await bodyOf(stack.admin.call('DELETE', `/api/admin/sales/${id}`));
    const currencies = (await changes(`subject=sale:${id}`)).map(({ currency }) => currency);
    expect(currencies).to.deep.equal([undefined, 'JPY', undefined, 'CNY', 'CNY']);
  });

  it('has no line for a call that changed nothing', async () => {
    const { id } = await stack.createSale({ startsAt: inSeconds(600) });
    const envelope = await stack.createEnvelope();
    const calls: [string, string, object?][] = [
      ['PATCH', `sales/${id}`, { stock: 12 }],
      ['POST', `sales/${id}/pause`],
      ['POST', `sales/${id}/call-off`],
      ['POST', `envelopes/${envelope.id}/cancel`],
      ['PATCH', 'campaigns/gala', { dailyLimit: 9 }],
    ];
    for (const [method, path, body] of calls) {
      const before = (await changes('')).length;
      for (let time = 0; time < 2; time++) await bodyOf(stack.admin.call(method, `/api/admin/${path}`, body));
      expect(await changes(''), `${method} ${path}`).to.have.length(before + 1);
    }
  });
});
