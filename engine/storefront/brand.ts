import type { Brand, BrandInput } from '../../core/api/site.ts';
import { brandOf } from '../../core/brand.ts';
import { changedFields } from '../../core/changes.ts';
import { insertChanges } from '../../db/changes.ts';
import { transact } from '../../db/connect.ts';
import { replaceBrand } from '../../db/shop.ts';
import type { Engine } from '../engine.ts';
import { unlessAway } from '../outages.ts';

/** The other servers read it with their next heartbeat. */
export async function saveBrand({ db, shop }: Engine, operator: string, input: BrandInput): Promise<Brand> {
  const stored = JSON.stringify(input);
  const brand = brandOf(stored);
  await transact(db, async (trx) => {
    const fields = changedFields(brandOf(await replaceBrand(trx, stored)), brand);
    if (Object.keys(fields).length > 0)
      await insertChanges(trx, [{ operator, action: 'update', subject: 'site:brand', fields }], Date.now());
  });
  await unlessAway(shop.read());
  return brand;
}
