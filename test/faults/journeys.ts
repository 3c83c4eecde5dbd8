// What buyers do. Each follows the API's advice: repeat on 503, believe the result, claim again on `none`.
import { solveChallenge } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/pbkdf2';
import { ID_LENGTH } from '../../core/ids.ts';

export const resultOf = (buyer, drop, { wait = 0, kind = 'result' } = {}) =>
  buyer.ask({ kind, dropId: drop.id }, 'GET', `${drop.path}/result`, { wait });

async function post(buyer, drop, body, altcha) {
  const issued = await buyer.ask({ kind: 'path', dropId: drop.id }, 'POST', `${drop.path}/path`, {
    body: altcha && { altcha },
  });
  if (!issued.path) return issued;
  const about = { kind: 'buy', dropId: drop.id, ticketId: issued.path.split('/').at(-1).slice(0, ID_LENGTH) };
  return buyer.ask(about, 'POST', issued.path, { body, wait: buyer.random.pick([0, 0, 1, 2]) });
}

/** Gives the final result. It is `none` only after a refusal. */
export async function claim(buyer, drop, { quantity = 1, altcha } = {}) {
  for (;;) {
    const answer = await post(buyer, drop, { quantity }, altcha);
    let result = answer.code ? await resultOf(buyer, drop) : answer;
    while (result.status === 'queued') {
      await buyer.pause(150, 500);
      result = await resultOf(buyer, drop, { wait: buyer.random.pick([0, 1, 2]) });
    }
    if (result.status !== 'none' || answer.code) return result;
  }
}

/** A call that the shop makes about this buyer. */
const shopAsks = (crowd, buyer, about, method, path, body) =>
  buyer.ask(about, method, `/api/admin/${path}`, { body, token: crowd.site.env.SECKILL_ADMIN_TOKEN });

/** The shop's notice that the buyer has paid. */
function pay(crowd, buyer, drop, order, reference = `payment-${order.id}`) {
  const about = { kind: 'pay', dropId: drop.id, orderId: order.id, reference };
  const notice = { reference, amountMinor: order.amountMinor };
  return shopAsks(crowd, buyer, about, 'POST', `orders/${order.id}/pay`, notice);
}

const checkouts = {
  pays: pay,
  walksAway() {},
  paysWithTwoNotices: (...args) => Promise.all([pay(...args), pay(...args)]),
  paysTwice: (crowd, buyer, drop, order) =>
    Promise.all([pay(crowd, buyer, drop, order), pay(crowd, buyer, drop, order, `second-${order.id}`)]),
  paysAtTheDeadline(crowd, buyer, drop, order) {
    const leftMs = Math.max(Date.parse(order.payBy) - Date.now() - 50, 0);
    crowd.linger(buyer.pause(leftMs, leftMs + 100).then(() => pay(crowd, buyer, drop, order)));
  },
  async cancelsAndBuysAgain(crowd, buyer, drop, { id }) {
    await buyer.ask({ kind: 'cancel', dropId: drop.id, orderId: id }, 'POST', `/api/orders/${id}/cancel`);
    const { order } = await claim(buyer, drop);
    if (order?.status === 'unpaid') await pay(crowd, buyer, drop, order);
  },
};

async function checkOut(crowd, buyer, drop, { order }) {
  if (order?.status !== 'unpaid') return;
  await buyer.pause(0, 300);
  await buyer.random.pick([pay, pay, ...Object.values(checkouts)])(crowd, buyer, drop, order);
}

async function waitInLine(crowd, buyer, drop) {
  while (!crowd.isLeaving) {
    await buyer.pause(400, 700);
    const { status, order } = await resultOf(buyer, drop);
    if (order?.status === 'unpaid') await pay(crowd, buyer, drop, order);
    if (status === 'ordered' || status === 'rejected') return;
  }
}

async function keepLooking(crowd, buyer, drop) {
  while (!crowd.isLeaving) await buyer.pause(200, 600).then(() => resultOf(buyer, drop));
}

/** Some leave the page open, and would see an answer being taken back. */
export async function justClaim(crowd, buyer, [drop]) {
  await claim(buyer, drop);
  if (buyer.random.oneIn(6)) crowd.linger(keepLooking(crowd, buyer, drop));
}

/** Some buyers are on two devices at once. */
export async function buyAndPay(crowd, buyer, [sale]) {
  const quantity = buyer.random.pick([1, 1, 2]);
  const devices = Array.from({ length: buyer.random.pick([1, 1, 1, 2]) }, () =>
    claim(buyer, sale, { quantity }),
  );
  await checkOut(crowd, buyer, sale, (await Promise.all(devices))[0]);
}

export async function buyOrWait(crowd, buyer, [sale]) {
  const line = (kind, method) => buyer.ask({ kind, dropId: sale.id }, method, `${sale.path}/waitlist`);
  let result = await claim(buyer, sale);
  while (result.status !== 'ordered' && result.status !== 'waiting') {
    result = await line('join', 'POST');
    if (result.code) result = await buyer.pause(500).then(() => claim(buyer, sale));
  }
  if (result.status === 'ordered') await checkOut(crowd, buyer, sale, result);
  else if (buyer.random.oneIn(5)) await line('leave', 'DELETE');
  else crowd.linger(waitInLine(crowd, buyer, sale));
}

export async function queueUp(crowd, buyer, [queue]) {
  const result = await claim(buyer, queue);
  const leave = () => buyer.ask({ kind: 'leave', dropId: queue.id }, 'DELETE', `${queue.path}/entry`);
  if (result.status === 'ordered') await checkOut(crowd, buyer, queue, result);
  // During the shuffle that is refused, and the buyer stays.
  else if (!buyer.random.oneIn(6) || (await leave()).code) crowd.linger(waitInLine(crowd, buyer, queue));
}

/** Each tells whether the buyer is in the audience afterwards. */
const proofs = {
  none: () => false,
  token(crowd, buyer) {
    buyer.vouchFor(crowd.audience.id);
    return true;
  },
  async list(crowd, buyer, dropId) {
    const path = `audiences/${crowd.audience.id}/members`;
    await shopAsks(crowd, buyer, { kind: 'list', dropId }, 'POST', path, { userIds: [buyer.userId] });
    return true;
  },
  async code(crowd, buyer, dropId) {
    const code = buyer.random.pick(crowd.audience.codes);
    return !(await buyer.ask({ kind: 'redeem', dropId, code }, 'POST', '/api/codes', { body: { code } }))
      .code;
  },
};

export async function proveMembership(crowd, buyer, [sale]) {
  const prove = buyer.random.pick(Object.values(proofs));
  if (await prove(crowd, buyer, sale.id)) crowd.audience.members.push(buyer.userId);
  await claim(buyer, sale);
}

/** A scalper is blocked while they claim or wait, and tries again. */
export async function scalpOrWait(crowd, buyer, [sale]) {
  if (buyer.random.oneIn(2)) return buyOrWait(crowd, buyer, [sale]);
  async function scalp() {
    if ((await claim(buyer, sale)).status !== 'ordered')
      await buyer.ask({ kind: 'join', dropId: sale.id }, 'POST', `${sale.path}/waitlist`);
  }
  const block = () =>
    shopAsks(crowd, buyer, { kind: 'block', dropId: sale.id }, 'PUT', `blocks/${buyer.userId}`, {});
  await Promise.all([scalp(), buyer.pause(0, 400).then(block)]);
  await scalp();
}

export const raceForSizes = (_crowd, buyer, sizes) => Promise.all(sizes.map((size) => claim(buyer, size)));

/** The work that a page does during the countdown. */
export async function solve(buyer, sale) {
  const challenge = await buyer.ask({ kind: 'challenge', dropId: sale.id }, 'GET', `${sale.path}/challenge`);
  return btoa(JSON.stringify({ challenge, solution: await solveChallenge({ challenge, deriveKey }) }));
}
