// A checker that cannot fail proves nothing.
import { expect } from 'chai';
import { problemsIn } from './checker.ts';
import { faultsOf } from './faults.ts';
import { holdsUnits, openLedger } from './ledger.ts';
import { startRig } from './rig.ts';
import { runRound } from './round.ts';

const kindsIn = (evidence) => problemsIn(evidence).map((problem) => problem.split(':')[0]);

describe('the checker', () => {
  let rig;
  before(async function () {
    this.timeout(0);
    rig = await startRig();
  });
  after(() => rig?.stop());

  it('fails a round that loses tickets', async () => {
    const fault = faultsOf(rig).find(
      ({ name }) => name === 'Redis comes back empty while the broker is cut off',
    );
    const evidence = await runRound(rig, 1, { ...fault, mayLoseTickets: false });
    expect(kindsIn(evidence)).to.include.members(['lost', 'taken back']);
  });

  it('fails a round whose ledger hands out units that it does not have', async () => {
    async function run({ rush, hold, drops }) {
      const ledger = await openLedger(rig.env.MYSQL_URL);
      const { id } = drops.find(({ name }) => name === 'small');
      await ledger.query('UPDATE drops SET stock = stock + 9, remaining = remaining + 9 WHERE id = ?', id);
      ledger.close();
      await rush();
      await hold();
    }
    expect(kindsIn(await runRound(rig, 2, { run }))).to.include('oversold');
  });

  describe('given the evidence of a sound round', () => {
    let sound;
    before(async () => (sound = await runRound(rig, 3, { run: ({ rush, hold }) => rush().then(hold) })));

    it('passes it', () => expect(problemsIn(sound)).to.eql([]));

    const rowsIn = ({ ledger }, name) => ledger.claims.filter(({ dropId }) => dropId.includes(`:${name}-`));
    const winnerIn = (evidence, name) => rowsIn(evidence, name).find(holdsUnits);
    const finalOf = ({ calls }) => calls.find(({ kind, answer }) => kind === 'final' && answer.order);
    const created = ({ events }, { id }) =>
      events.filter(({ type, data }) => type === 'order.created' && data.id === id);
    const damages: [kind: string, what: string, damage: (round) => unknown][] = [
      ['lost', 'an order under another id', (round) => (winnerIn(round, 'plenty').id = 'another')],
      ['lost', 'a share that changed', (round) => winnerIn(round, 'envelope').amountMinor++],
      ['invented', 'a row for another buyer', (round) => (winnerIn(round, 'plenty').userId = 'buyer-0')],
      ['doubled', 'a second order', (round) => round.ledger.claims.push({ ...winnerIn(round, 'large') })],
      ['undersold', 'a unit held by nobody', (round) => round.ledger.drops[0].remaining--],
      ['undersold', 'a free unit that cannot be bought', (round) => round.latecomers.sold--],
      ['stranded', 'a result that stays queued', (round) => (finalOf(round).answer = { status: 'queued' })],
      ['money', 'a share too large', (round) => winnerIn(round, 'envelope').amountMinor++],
      ['money', 'every payment twice', ({ ledger }) => ledger.movements.push(...ledger.movements)],
      [
        'line',
        'a buyer who was passed over',
        (round) => {
          Object.assign(rowsIn(round, 'waitlist')[0], { status: 'waiting', position: 1 });
          Object.assign(rowsIn(round, 'waitlist')[1], { status: 'paid', position: 2 });
        },
      ],
      ['draw', 'a winner turned away', (round) => (winnerIn(round, 'raffle').status = 'rejected')],
      ['draw', 'a shuffle by another seed', (round) => (round.draws.queue.seed = round.draws.raffle.seed)],
      [
        'draw',
        'an early entrant who is not in the shuffle',
        (round) => {
          const { dropId } = rowsIn(round, 'queue')[0];
          const early = { dropId, userId: 'buyer-0', startedAt: 0, endedAt: 1 };
          round.calls.push({ ...early, kind: 'buy', status: 202, answer: { status: 'queued' } });
        },
      ],
      ['audience', 'an outsider with an order', (round) => (round.audience.members = [])],
      [
        'audience',
        'a code that let two in',
        ({ calls }) =>
          calls.push({
            ...calls.find(({ kind, status }) => kind === 'redeem' && status === 200),
            userId: 'buyer-0',
          }),
      ],
      [
        'block',
        'a blocked buyer with an order',
        (round) => round.calls.push({ kind: 'block', userId: winnerIn(round, 'plenty').userId }),
      ],
      ['undelivered', 'no events', (round) => (round.events = [])],
      [
        'doubled',
        'an event under two ids',
        (round) => round.events.push({ ...created(round, winnerIn(round, 'plenty'))[0], id: 'another' }),
      ],
      [
        'wrong',
        'a false sold_out',
        ({ calls }) =>
          Object.assign(
            calls.find(({ kind, userId }) => kind === 'path' && userId.startsWith('plenty')),
            { status: 409, answer: { code: 'sold_out' } },
          ),
      ],
      ['wrong', 'a 500', (round) => (finalOf(round).status = 500)],
      ['slow', 'an answer after 2 s', (round) => (finalOf(round).endedAt += 2001)],
      ['late', 'settling after 10 s', (round) => (round.settling.afterMs = 10_001)],
    ];
    for (const [kind, what, damage] of damages) {
      it(`finds ${what}`, () => {
        const evidence = structuredClone(sound);
        damage(evidence);
        expect(kindsIn(evidence)).to.include(kind);
      });
    }
  });
});
