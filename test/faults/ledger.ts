import { createConnection } from 'mysql2/promise';

const CLAIM = `id, drop_id dropId, user_id userId, status, reason, quantity, amount_minor amountMinor,
  position, chances, pay_by payBy, paid_at paidAt, reference`;
const MOVEMENT = 'id, type, drop_id dropId, claim_id claimId, amount_minor amountMinor, reference';

/** Reads the ledger with SQL of its own, so that a fault in the product's queries cannot hide another. */
export async function openLedger(mysqlUrl) {
  const connection = (await createConnection({ uri: mysqlUrl })).on('error', () => {});
  const query = async (sql, ...values) => (await connection.query(sql, values))[0];
  return {
    query,
    /** These drops with their rows, as of one moment. */
    async read(ids) {
      await query('START TRANSACTION WITH CONSISTENT SNAPSHOT');
      const drops = await query(
        'SELECT id, version, phase, stock, remaining, pay_due_at payDueAt FROM drops WHERE id IN (?)',
        ids,
      );
      const claims = await query(`SELECT ${CLAIM} FROM claims WHERE drop_id IN (?)`, ids);
      const movements = await query(`SELECT ${MOVEMENT} FROM movements WHERE drop_id IN (?)`, ids);
      await query('COMMIT');
      return { drops, claims, movements };
    },
    close: () => connection.destroy(),
  };
}

export const isOrder = ({ status }) =>
  ['unpaid', 'paid', 'confirmed', 'expired', 'cancelled'].includes(status);
export const holdsUnits = ({ status }) => ['unpaid', 'paid', 'confirmed', 'claimed'].includes(status);
export const isLive = (claim) => holdsUnits(claim) || ['entered', 'waiting'].includes(claim.status);
