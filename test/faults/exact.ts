// What the cases share that strike at one exact step.
import { expect } from 'chai';
import { tokenSigner } from '../../scripts/token.ts';
import { clientOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { saleInput } from '../support/stack.ts';
import { openLedger } from './ledger.ts';
import { startRig } from './rig.ts';

/** One rig for the enclosing `describe`. Each case finds it mended, with a connection to its ledger and a fresh sale. */
export function useRig() {
  const scene = {
    rig: undefined,
    ledger: undefined,
    sale: undefined,
    admin: (server = 0) => clientOf(scene.rig.serverUrls[server], scene.rig.env.SECKILL_ADMIN_TOKEN),
    buyer: (userId, server = 0) =>
      clientOf(scene.rig.serverUrls[server], tokenSigner(scene.rig.env, 1)(userId)),
    rows: async () => (await scene.ledger.read([`sale:${scene.sale}`])).claims,

    openSale: async (fields?) => {
      scene.sale = `sale-${Date.now()}`;
      expect((await scene.admin().put(`/api/admin/sales/${scene.sale}`, saleInput(fields))).status).to.equal(
        201,
      );
    },

    ticketOf: async (userId) => {
      const { status, body } = await scene.buyer(userId).buy(scene.sale, {}, { wait: 0 });
      expect(status, JSON.stringify(body)).to.equal(202);
      return body.ticketId;
    },

    /** Within the ten seconds of `eventually`: the buyer sees the order, and it is their only row. */
    expectOrder: async (userId, ticketId) => {
      await eventually(async () => {
        const { body } = await scene
          .buyer(userId, 1)
          .get(`/api/sales/${scene.sale}/result`, { prefer: 'wait=1' });
        expect(body.order?.id, JSON.stringify(body)).to.equal(ticketId);
      });
      expect((await scene.rows()).filter((row) => row.userId === userId).map(({ id }) => id)).to.eql([
        ticketId,
      ]);
    },
  };

  before(async function () {
    // The first run on a machine may have to install the services.
    this.timeout(0);
    scene.rig = await startRig();
  });
  after(() => scene.rig?.stop());

  beforeEach(async () => {
    const { rig } = scene;
    await rig.mend();
    await eventually(async () => {
      expect(await rig.ailments()).to.eql([]);
      expect((await scene.admin().get('/readyz')).body).to.include({
        redis: true,
        mysql: true,
        rabbitmq: true,
      });
    });
    for (const { lines } of [...rig.servers, ...rig.workers]) lines.length = 0;
    scene.ledger = await openLedger(rig.env.MYSQL_URL);
    await scene.openSale();
  });
  afterEach(() => scene.ledger.close());
  return scene;
}
