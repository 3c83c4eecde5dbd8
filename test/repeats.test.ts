import { expect } from 'chai';
import { bodyOf } from './support/answers.ts';
import { useStack } from './support/suite.ts';

describe('repeating sales', () => {
  const stack = useStack();
  const at = (time, day = 1) => `2040-03-0${day}T${time}:00.000Z`;
  const slot = { startsAt: at('02:00'), endsAt: at('03:00') };
  const repeat = (saleIds, starts, more = {}) =>
    stack.admin.post('/api/admin/repeats', { saleIds, starts, timeZone: 'Asia/Shanghai', ...more });
  const made = async (...call: Parameters<typeof repeat>) =>
    (await bodyOf(repeat(...call))).copies.filter(({ isNew }) => isNew).map(({ id }) => id);
  const stored = async (id) => (await stack.admin.get(`/api/admin/sales/${id}`)).body;

  it('moves every time, gives sizes a group of their own, and writes nothing in a dry run', async () => {
    await bodyOf(stack.admin.put('/api/admin/audiences/gold', { title: 'Gold' }));
    const earlyAccess = [{ audience: 'gold', startsAt: at('01:30') }];
    await stack.createSale({
      id: 'red',
      ...slot,
      groupId: 'shirt',
      visibleAt: at('01:00'),
      earlyAccess,
      position: 3,
    });
    await stack.createSale({ id: 'blue', ...slot, groupId: 'shirt', startsAt: at('02:10') });
    const ids = ['red-20400302-1400', 'blue-20400302-1410'];
    expect(await made(['blue', 'red'], [at('06:00', 2)], { dryRun: true })).to.deep.equal(ids);
    expect(await stored(ids[0])).to.include({ code: 'not_found' });

    expect(await made(['blue', 'red'], [at('06:00', 2)])).to.deep.equal(ids);
    expect(await stored(ids[0])).to.deep.include({
      visibleAt: at('05:00', 2),
      earlyAccess: [{ audience: 'gold', startsAt: at('05:30', 2) }],
      startsAt: at('06:00', 2),
      endsAt: at('07:00', 2),
      groupId: 'shirt-20400302-1400',
      position: 3,
    });
    expect(await stored(ids[1])).to.include({ startsAt: at('06:10', 2), groupId: 'shirt-20400302-1400' });
  });

  it('never copies a sale twice to one start, nor changes a copy that is there', async () => {
    await stack.createSale({ id: 'tea', ...slot });
    const starts = [at('02:00'), at('06:00'), at('06:00')];
    expect(await made(['tea', 'tea'], starts)).to.deep.equal(['tea-20400301-1400']);
    await bodyOf(stack.admin.patch('/api/admin/sales/tea-20400301-1400', { stock: 77 }));
    expect(await made(['tea'], starts)).to.deep.equal([]);
    expect(await stored('tea-20400301-1400')).to.include({ stock: 77 });
    expect(await made(['tea-20400301-1400'], [at('06:00', 2)])).to.deep.equal(['tea-20400302-1400']);
  });

  it('keeps long ids apart', async () => {
    const ids = ['a', 'b'].map((last) => 'x'.repeat(63) + last);
    for (const id of ids) await stack.createSale({ id, ...slot });
    const copies = await made(ids, [at('06:00')]);
    for (const id of copies) expect(await stored(id)).to.include({ id });
    expect(copies).to.have.length(2);
  });

  it('makes none if a sale is missing or called off, a time is out of range, or they are too many', async () => {
    for (const id of ['cup', 'off']) await stack.createSale({ id, ...slot });
    await bodyOf(stack.admin.post('/api/admin/sales/off/call-off'));
    const faultOf = async (ids, starts) => (await repeat(ids, starts)).body.errors[0].code;
    expect(await faultOf(['cup', 'none'], [at('06:00')])).to.equal('no_such');
    expect(await faultOf(['cup', 'off'], [at('06:00')])).to.equal('called_off');
    expect(await faultOf(['cup'], [at('06:00'), '9999-12-31T23:30:00Z'])).to.equal('bad_time');
    expect(await faultOf('a b c d e f'.split(' '), Array(1000).fill(at('06:00')))).to.equal(
      'too_many_copies',
    );
    expect(await stored('cup-20400301-1400')).to.include({ code: 'not_found' });
  });
});
