import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { SaleState } from '../core/api/sales.ts';
import { transitions } from '../core/phases.ts';
import { decide } from '../engine/admission/policy.ts';
import { allOf, bodyOf, outcomeOf } from './support/answers.ts';
import { inSeconds } from './support/stack.ts';
import { useStack } from './support/suite.ts';

describe('the phases', () => {
  it('are drawn in the manual just as the table has them', () => {
    const [, diagram] = /## The phases of a drop[^]*?```mermaid([^]*?)```/.exec(
      readFileSync('docs/architecture.md', 'utf8'),
    );
    const drawn = [...diagram.matchAll(/^ +(\w+ --> \w+: \w+)$/gm)].map(([, arrow]) => arrow);
    const arrows = Object.entries(transitions).flatMap(([name, { from, to }]) =>
      from.map((phase) => `${phase} --> ${to}: ${name}`),
    );
    expect(drawn).to.have.members(arrows);
  });
});

describe('the admission policy', () => {
  const STEPS = ['path', 'buy', 'join', 'settle', 'enlist', 'serve', 'revive'];
  const saleFor = (step, { terms, ...fields } = {}) => ({
    kind: 'sale',
    phase: 'running',
    remaining: step === 'enlist' ? 0 : 5,
    startsAt: 0,
    endsAt: 100,
    workDueAt: null,
    counts: { waiting: 0 },
    terms: {
      mode: 'first_come',
      maxPerBuyer: 2,
      waitlist: true,
      maxAttempts: 3,
      calledOff: null,
      priceMinor: 990,
      audience: null,
      earlyAccess: [],
      ...terms,
    },
    ...fields,
  });
  /** The refusal at each step that has one. */
  const refusedAt = ({ sale, buyer, facts = {}, now = 50 } = {}) =>
    Object.fromEntries(
      STEPS.map((step) => [
        step,
        decide(saleFor(step, sale), { userId: 'a', step, ...buyer }, facts, now)?.code,
      ]).filter(([, code]) => code),
    );
  const everywhere = (code) => Object.fromEntries(STEPS.map((step) => [step, code]));

  it('lets a buyer through of whom nothing is known', () => expect(refusedAt()).to.eql({}));

  it('holds the rules about a buyer at every step', () => {
    const outsider = { sale: { groupId: 'envelope:gala' }, facts: { isEnrolled: false } };
    expect(refusedAt(outsider)).to.eql(everywhere('not_enrolled'));
    expect(refusedAt({ facts: { isBlocked: true } })).to.eql(everywhere('blocked'));
    expect(refusedAt({ facts: { roomInGroup: 0 } })).to.eql(everywhere('limit_reached'));
  });

  it('keeps a sale for its audience, but for a buyer who has a path or has paid', () => {
    const sale = { terms: { audience: 'gold' } };
    const { buy: _path, revive: _paid, ...others } = everywhere('not_eligible');
    expect(refusedAt({ sale })).to.eql(others);
    expect(refusedAt({ sale, facts: { audiences: ['gold'] } })).to.eql({});
    expect(refusedAt({ sale, buyer: { audiences: ['gold'] } })).to.eql({});
  });

  it('counts attempts against anyone but a buyer who has paid', () => {
    expect(refusedAt({ facts: { letGo: 2 } })).to.eql({});
    const { revive: _paid, ...others } = everywhere('too_many_attempts');
    expect(refusedAt({ facts: { letGo: 3 } })).to.eql(others);
  });

  it('holds a buyer to the price that they saw, until they are in', () => {
    const refused = refusedAt({ buyer: { priceMinor: 99 } });
    expect(refused).to.eql(
      Object.fromEntries(['path', 'buy', 'join', 'enlist'].map((step) => [step, 'price_changed'])),
    );
  });

  it('stops newcomers at the end, and nobody who was in time', () => {
    expect(refusedAt({ now: 100 })).to.eql({ path: 'ended', enlist: 'ended' });
    expect(refusedAt({ sale: { paused: true } })).to.eql({ path: 'paused', enlist: 'paused' });
  });

  it('asks for a challenge once, at the way in', () => {
    const sale = { terms: { challenge: true } };
    expect(refusedAt({ sale })).to.eql({ path: 'challenge_required', join: 'challenge_required' });
    expect(refusedAt({ sale, facts: { solvedChallenge: true } })).to.eql({});
  });
});

describe("a sale's state", () => {
  const stack = useStack({ workers: 0, damaging: true });

  it("is the same in its answer, in MySQL's lists and at the gate", async () => {
    const periods = [
      [60, 120],
      [-60, 60],
      [-120, -60],
    ];
    const sales = [];
    for (const [from, to] of periods)
      for (const stock of [0, 1])
        for (const mode of ['first_come', 'raffle'])
          for (const verb of ['pause', 'resume']) {
            const { id } = await stack.createSale({ mode });
            const { path } = await bodyOf(stack.buyer('buyer-1').post(`/api/sales/${id}/path`));
            const terms = {
              title: id,
              priceMinor: 1990,
              currency: 'CNY',
              stock,
              mode,
              startsAt: inSeconds(from),
              endsAt: inSeconds(to),
            };
            await bodyOf(stack.admin.put(`/api/admin/sales/${id}`, terms));
            sales.push({ ...(await bodyOf(stack.admin.post(`/api/admin/sales/${id}/${verb}`))), path });
          }

    for (const state of SaleState.options) {
      const expected = sales.filter((sale) => sale.state === state);
      expect(expected).not.to.be.empty;
      const listed = await allOf(stack.admin, `/api/admin/sales?state=${state}`);
      // An operator also finds among the paused what is paused before its start.
      const also = sales.filter((sale) => state === 'paused' && sale.paused && sale.state === 'upcoming');
      expect(listed.map(({ id }) => id)).to.have.members([...expected, ...also].map(({ id }) => id));
      for (const { path } of expected) {
        expect(outcomeOf(await stack.buyer('buyer-1').post(path))).to.equal(
          { open: 'queued', upcoming: 'not_started' }[state] ?? state,
        );
      }
    }
  });
});
