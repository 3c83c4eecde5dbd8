import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { tokenSigner } from '../../scripts/token.ts';
import { bodyOf, orderOf } from '../support/answers.ts';
import { clientOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { saleInput } from '../support/stack.ts';
import { kill } from './faults.ts';
import { startRig } from './rig.ts';

describe('a worker that dies while the shop holds its delivery', () => {
  let rig;
  before(async function () {
    // The first run on a machine may have to install the services.
    this.timeout(0);
    rig = await startRig();
  });
  after(() => rig?.stop());

  it('is relieved within ten seconds, and not while it lives', async () => {
    const { receiver, workers, serverUrls, env } = rig;
    const client = (token) => clientOf(serverUrls[0], token, { patient: true });
    receiver.answer = () => (receiver.attempts.length === 1 ? new Promise(() => {}) : 204);
    await kill([workers[1]]);
    await bodyOf(client(env.SECKILL_ADMIN_TOKEN).put('/api/admin/sales/teapot', saleInput()));
    await orderOf(client(tokenSigner(env, 1)('buyer-1')), 'teapot');
    await eventually(() => receiver.attempts.length === 1);

    // Longer than a lease, and shorter than the shop may take.
    await Promise.all([workers[1].start(), sleep(8000)]);
    expect(receiver.attempts).to.have.length(1);
    await kill([workers[0]]);
    await eventually(() => expect(receiver.events).to.eql([receiver.attempts[0]]));
  });
});
