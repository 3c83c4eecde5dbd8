import type { AdminSale, SaleInput } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import type { Api } from '../../shared/api.ts';
import type { Values } from '../parts/form-values.ts';

/** What a sale tells besides its settings. PUT refuses these. */
const FIGURES: Record<Exclude<keyof AdminSale, keyof SaleInput>, undefined> = {
  id: undefined,
  state: undefined,
  paused: undefined,
  remaining: undefined,
  sold: undefined,
  queued: undefined,
  paid: undefined,
  unpaid: undefined,
  waiting: undefined,
};

/** Changes some fields of a sale. PUT replaces them all, so the rest are read just before. */
export async function amendSale(
  api: Api,
  id: string,
  change: (sale: AdminSale) => Values,
): Promise<AdminSale | Refusal> {
  const path = `/api/admin/sales/${id}`;
  const sale = await api.get<AdminSale>(path);
  if (sale instanceof Refusal) return sale;
  return api.call('PUT', path, { body: { ...sale, ...FIGURES, ...change(sale) } });
}
