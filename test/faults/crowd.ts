import { setMaxListeners } from 'node:events';
import { tokenSigner } from '../../scripts/token.ts';
import { saleInput } from '../support/stack.ts';
import { features } from './features.ts';
import { claim, resultOf, solve } from './journeys.ts';
import { randomFor } from './random.ts';
import { Visitor } from './visitor.ts';

/** Fewer than the buyers who come with one, so that they race for them. */
const CODES = 2;

/**
 * The buyers of one round, and all that they were told. It needs no more of a deployment than
 * `site = { env, serverUrls }`.
 */
export class Crowd {
  calls = [];
  drops = [];
  /** Buyers who have come and still lack a final answer. */
  unanswered = new Set();
  /** The round's audience, its one-use codes, and those who have been let in by any means. */
  audience = { id: `members-${crypto.randomUUID()}`, codes: [], members: [] };
  isLeaving = false;
  #stopping = new AbortController();
  #waves = { before: [] };
  #faults;
  #underWay: Promise<unknown>[] = [];
  #operator;

  constructor(site, seed, faults) {
    this.#faults = faults;
    for (let turn = 0; turn < faults; turn++)
      Object.assign(this.#waves, { [`rush${turn}`]: [], [`during${turn}`]: [] });
    this.site = site;
    this.seed = seed;
    this.sign = tokenSigner(site.env, 1);
    this.signal = this.#stopping.signal;
    setMaxListeners(0, this.signal);
    this.#operator = new Visitor(this, 'operator', { token: site.env.SECKILL_ADMIN_TOKEN });
  }

  #buyer(name, options) {
    return new Visitor(this, `${name}-${this.seed}`, options);
  }

  #drop(name) {
    return this.drops.find((drop) => drop.name === name);
  }

  async #create({ kind, name, terms }) {
    const publicId = `${name}-${this.seed}-${Date.now()}`;
    const drop = {
      id: `${kind}:${publicId}`,
      publicId,
      path: `/api/${kind}s/${publicId}`,
      kind,
      name,
      terms,
    };
    await this.#operator.ask({ kind: 'create' }, 'PUT', `/api/admin/${kind}s/${publicId}`, { body: terms });
    this.drops.push(drop);
    return drop;
  }

  /** Adds a sale with a challenge, whose buyers solve theirs now. It costs seconds of processor time. */
  async addChallenge() {
    const terms = saleInput({ stock: 1, challenge: true, payWithinSeconds: null });
    const sale = await this.#create({ kind: 'sale', name: 'challenge', terms });
    for (const wave of ['rush0', 'during0']) {
      const buyer = this.#buyer(`challenge-${wave}`);
      const altcha = await solve(buyer, sale);
      this.#waves[wave].push({ buyer, journey: () => claim(buyer, sale, { altcha }) });
    }
  }

  async #createAudience() {
    const create = (method, path, body) =>
      this.#operator.ask({ kind: 'create' }, method, `/api/admin/audiences/${this.audience.id}${path}`, {
        body,
      });
    await create('PUT', '', { title: 'Members' });
    this.audience.codes = (await create('POST', '/codes', { count: CODES })).codes;
  }

  /** Creates the drops. The envelope and the raffle close by themselves; the sales stay open. */
  async open(closesInSeconds) {
    await this.#createAudience();
    const opening = features(
      randomFor(`${this.seed} drops`),
      closesInSeconds,
      this.#faults,
      this.audience.id,
    ).map(async (feature) => {
      const [journey, [before, rush, during], ...wanted] = feature;
      const drops = await Promise.all(wanted.map((drop) => this.#create(drop)));
      for (const [wave, arrivals] of Object.entries(this.#waves)) {
        for (let count = 1; count <= { before, rush, during }[wave.replace(/\d/, '')]; count++) {
          const buyer = this.#buyer(`${drops[0].name}-${wave}-${count}`);
          arrivals.push({ buyer, journey: () => journey(this, buyer, drops) });
        }
      }
    });
    await Promise.all(opening);
  }

  /** Lets in the wave `before`, or a fault's such as `rush0` and `during0`, each buyer at some moment of the next `overMs`. */
  arrive(wave, overMs) {
    for (const { buyer, journey } of this.#waves[wave])
      this.#await(buyer, buyer.pause(0, overMs).then(journey));
  }

  async oneGetsThrough() {
    await claim(this.#buyer('plenty-between'), this.#drop('plenty'));
  }

  /** One buyer for each server, so that none can stay broken behind the others. */
  tryEveryServer() {
    for (const server of this.site.serverUrls.keys()) {
      const buyer = this.#buyer(`plenty-after-${server}`, { server });
      this.#await(buyer, claim(buyer, this.#drop('plenty')));
    }
  }

  #await({ userId }, journey) {
    this.unanswered.add(userId);
    this.linger(journey.then(() => this.unanswered.delete(userId)));
  }

  /** For what a buyer does after their answer, such as standing in line. */
  linger(activity) {
    // `leave` raises a failure. Until then it must not count as unhandled.
    activity.catch(() => {});
    this.#underWay.push(activity);
  }

  async leave() {
    this.isLeaving = true;
    await Promise.all(this.#underWay);
  }

  /** Every buyer asks once more what they hold. */
  async askAgain() {
    const paths = this.calls.filter(({ kind }) => kind === 'path');
    const holders = new Map(paths.map((call) => [`${call.dropId} ${call.userId}`, call]));
    const asking = [...holders.values()].map(({ dropId, userId }) => {
      const drop = this.drops.find(({ id }) => id === dropId);
      return resultOf(new Visitor(this, userId), drop, { kind: 'final' });
    });
    await Promise.all(asking);
  }

  /** What anyone may read, or with `/api/admin/` an operator. */
  read(path, options?) {
    return this.#operator.ask({ kind: 'read' }, 'GET', path, options);
  }

  /** Sends a new buyer for each of the main sale's `units`, and gives how many got an order. */
  async buyUp(units) {
    const latecomers = Array.from({ length: units }, (_, index) => this.#buyer(`latecomer-${index}`));
    const results = await Promise.all(latecomers.map((buyer) => claim(buyer, this.#drop('sale'))));
    return results.filter(({ status }) => status === 'ordered').length;
  }

  stop() {
    this.#stopping.abort();
  }
}
