import type { Brand } from '../../core/api/site.ts';
import { brandOf } from '../../core/brand.ts';

/** The shop's brand, which the server writes into every buyer page so that no other is shown first. */
export const pageBrand = (): Brand => brandOf(document.getElementById('brand')?.textContent ?? null);
