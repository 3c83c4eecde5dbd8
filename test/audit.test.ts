import { expect } from 'chai';
import { encodeTicket } from '../engine/gate/records.ts';
import { bodyOf, expectRefusal, orderOf, times } from './support/answers.ts';
import { drawNow } from './support/entrants.ts';
import { eventually } from './support/eventually.ts';
import { dropRow, fallDue, gateKey, settleCrowd, skipTo, ticketFor, wipeGate } from './support/ledger.ts';
import { inSeconds } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe('the audit', () => {
  const stack = useStack({ workers: 2, damaging: true });
  const audit = (id) => bodyOf(stack.admin.get(`/api/admin/audit${id ? `?id=${id}` : ''}`));

  it('raises no false alarm while buyers buy, pay, cancel and expire', async () => {
    const sale = await stack.createSale({ stock: 1000, payWithinSeconds: 600 });
    const envelope = await stack.createEnvelope({ shares: 1000, amountMinor: 100_000 });
    const next = [
      (order) =>
        stack.admin.post(`/api/admin/orders/${order.id}/pay`, { reference: 'pay-1', amountMinor: 1990 }),
      (order) => stack.admin.post(`/api/admin/orders/${order.id}/cancel`),
      (order) => fallDue(stack, [order]),
    ];
    let auditing = true;
    let journeys = 0;
    const crowd = times(6, async () => {
      while (auditing && journeys < 900) {
        const buyer = stack.buyer(`buyer-${journeys++}`);
        await next[journeys % 3](await orderOf(buyer, sale.id));
        await buyer.claim(envelope.id);
      }
    });
    try {
      for (let round = 0; round < 8 || journeys < 30; round++) {
        const { ok, drops } = await audit();
        expect(drops.flatMap(({ problems }) => problems)).to.deep.equal([]);
        expect([ok, drops.length]).to.deep.equal([true, 2]);
      }
    } finally {
      auditing = false;
      await crowd;
    }
  });

  it('refuses an unknown id', async () => {
    expectRefusal(await stack.admin.get('/api/admin/audit?id=unknown'), 'not_found');
  });

  describe('catches', () => {
    const claims = (dropId) => stack.db('claims').where('drop_id', dropId).orderBy('id');
    const lines = (dropId) => stack.db('movements').where('drop_id', dropId);
    const drop = (id) => stack.db('drops').where({ id });

    /** Each makes a sound drop with three claims, and gives its id in the ledger. */
    async function sale(fields?) {
      const { id } = await stack.createSale(fields);
      await settleCrowd(stack, `sale:${id}`, 3);
      return `sale:${id}`;
    }
    async function envelope(fields?) {
      const { id } = await stack.createEnvelope(fields);
      await settleCrowd(stack, `envelope:${id}`, 3);
      return `envelope:${id}`;
    }
    async function paidSale() {
      const dropId = await sale({ payWithinSeconds: 600 });
      const { id } = await claims(dropId).first();
      await bodyOf(
        stack.admin.post(`/api/admin/orders/${id}/pay`, { reference: 'pay-1', amountMinor: 1990 }),
      );
      return dropId;
    }
    async function drawnRaffle() {
      const dropId = await sale({ mode: 'raffle', stock: 1 });
      await skipTo(stack, dropId, 'endsAt');
      await eventually(async () => ['closed', 'finished'].includes((await dropRow(stack, dropId)).phase));
      return dropId;
    }
    async function saleWithLine() {
      const { id } = await stack.createSale({ stock: 0, waitlist: true });
      await bodyOf(stack.buyer('buyer-1').post(`/api/sales/${id}/waitlist`));
      return `sale:${id}`;
    }
    async function size() {
      await sale({ id: 'other-size', groupId: 'shoe' });
      return sale({ groupId: 'shoe' });
    }
    async function membersSale() {
      await bodyOf(stack.admin.put('/api/admin/audiences/crowd', { title: 'Crowd' }));
      const userIds = ['crowd-0', 'crowd-1', 'crowd-2'];
      await bodyOf(stack.admin.post('/api/admin/audiences/crowd/members', { userIds }));
      const dropId = await sale({ audience: 'crowd' });
      // Claims from just after a change are not judged.
      await stack.db('changes').whereIn('subject', [dropId, 'audience:crowd']).decrement('at', 60_000);
      return dropId;
    }
    async function saleBesideBlock() {
      await bodyOf(stack.admin.put('/api/admin/blocks/scalper'));
      await stack.db('blocks').decrement('blocked_at', 60_000);
      return sale({ payWithinSeconds: 600 });
    }
    async function raffleSize() {
      await sale({ mode: 'raffle', groupId: 'boot' });
      return sale({ mode: 'raffle', groupId: 'boot' });
    }
    async function drawnQueue() {
      const dropId = await sale({ mode: 'queue', stock: 1, startsAt: inSeconds(600) });
      await drawNow(stack, { id: dropId.split(':')[1], mode: 'queue' });
      return dropId;
    }
    async function campaignEnvelope() {
      await stack.createCampaign({ id: 'gala', budgetMinor: 1000 });
      return `envelope:${(await stack.createEnvelope({ campaignId: 'gala', startsAt: inSeconds(3600) })).id}`;
    }

    const damages = {
      'a unit that nobody holds': ['stock', sale, (id) => drop(id).decrement('remaining')],
      'an order beyond the stock': [
        'stock',
        () => sale({ stock: 2 }),
        (id) => claims(id).update({ status: 'confirmed' }),
      ],
      'two live orders of one buyer': [
        'one_per_buyer',
        sale,
        async (id) => {
          await stack.db.raw(
            'ALTER TABLE claims DROP INDEX one_per_buyer, ADD INDEX one_per_buyer (user_id, drop_id)',
          );
          await claims(id).update({ user_id: 'buyer-1' });
        },
      ],
      'an order at the wrong price': ['money', sale, (id) => claims(id).limit(1).increment('amount_minor')],
      'a payment that is not on the statement': ['money', paidSale, (id) => lines(id).delete()],
      'a refund that the statement does not have': [
        'money',
        paidSale,
        (id) => claims(id).limit(1).increment('refund_done_minor'),
      ],
      'a row that cannot be read': ['stuck', sale, (id) => drop(id).update({ terms: '[]' })],
      'a share that grew': ['money', envelope, (id) => claims(id).limit(1).increment('amount_minor')],
      'an envelope that closed without its refund': [
        'money',
        envelope,
        (id) => drop(id).update({ phase: 'closed' }),
      ],
      'a missing gate': ['gate', sale, (id) => wipeGate(stack, id)],
      'a gate with other units': [
        'gate',
        sale,
        (id) => stack.redis.hincrby(gateKey(stack, id), 'remaining', 1),
      ],
      'a gate that is behind': ['gate', sale, (id) => drop(id).increment('version')],
      'a gate that forgot a buyer': [
        'gate',
        sale,
        (id) => stack.redis.hdel(gateKey(stack, id, 'holders'), 'crowd-0'),
      ],
      'units held for no ticket': [
        'gate',
        sale,
        (id) => stack.redis.hset(gateKey(stack, id, 'pending'), '', 1),
      ],
      'a ticket that is stuck': [
        'stuck',
        sale,
        (id) => {
          const ticket = encodeTicket(ticketFor(id, 'buyer-1'), 1, Date.now() - 60_000);
          return stack.redis.hset(gateKey(stack, id, 'pending'), { '': 1, 'buyer-1': ticket });
        },
      ],
      'a deadline that nobody applied': [
        'stuck',
        paidSale,
        (id) => drop(id).update({ pay_due_at: 1, updated_at: 1 }),
      ],
      'a buyer who waits beside free stock': [
        'line',
        saleWithLine,
        (id) => drop(id).update({ stock: 1, remaining: 1 }),
      ],
      'a rigged draw': ['draw', drawnRaffle, (id) => claims(id).where('position', 1).update({ position: 4 })],
      'a queue that served out of turn': [
        'line',
        drawnQueue,
        (id) => claims(id).update({ status: stack.db.raw(`IF(position = 3, 'confirmed', 'waiting')`) }),
      ],
      'an order for someone outside the audience': [
        'audience',
        membersSale,
        (id) => claims(id).limit(1).update({ user_id: 'outsider' }),
      ],
      'an unpaid order of a blocked buyer': [
        'block',
        saleBesideBlock,
        (id) => claims(id).limit(1).update({ user_id: 'scalper' }),
      ],
      'an entry for two sizes': [
        'group',
        raffleSize,
        (id) => claims(id).limit(1).update({ status: 'entered' }),
      ],
      'a buyer with two sizes': ['group', size, (id) => claims(id).limit(1).update({ status: 'confirmed' })],
      'a campaign over its budget': [
        'group',
        campaignEnvelope,
        () =>
          stack.db.raw(
            `UPDATE drop_groups SET campaign = JSON_SET(campaign, '$.budgetMinor', 999) WHERE campaign IS NOT NULL`,
          ),
      ],
    };

    const dropIds = {};
    let report;
    before(async () => {
      for (const [name, [, make]] of Object.entries(damages)) dropIds[name] = await make();
      expect((await audit()).ok, 'before the damage').to.equal(true);
      // A worker would repair some of it first.
      await stack.stopWorkers();
      for (const [name, [, , damage]] of Object.entries(damages)) await damage(dropIds[name]);
      report = await audit();
    });

    for (const [name, [check]] of Object.entries(damages)) {
      it(name, () => {
        const { ok, problems } = report.drops.find(({ kind, id }) => `${kind}:${id}` === dropIds[name]);
        expect(problems.map((problem) => problem.check)).to.include(check);
        expect([ok, report.ok]).to.deep.equal([false, false]);
      });
    }

    it('the same in one drop alone', async () => {
      const id = dropIds['a unit that nobody holds'].split(':')[1];
      expect(await audit(id)).to.deep.equal({
        ok: false,
        drops: report.drops.filter((drop) => drop.id === id),
      });
    });
  });
});
