export const roles = ['admin', 'editor', 'shop', 'viewer', 'monitor'] as const;
export type Role = (typeof roles)[number];

/** The parts of the admin API. `orders` also covers payments, entries, blocks, campaign members and the statement. */
export type Area = 'sales' | 'orders' | 'audiences' | 'envelopes' | 'system' | 'metrics';

export type Operator = { name: string; role: Role };

const OWN_AREAS = { editor: ['sales', 'audiences'], shop: ['orders', 'audiences'], monitor: ['metrics'] };

export function may(role: Role, action: 'read' | 'write', area: Area): boolean {
  if (role === 'viewer') return action === 'read';
  return role === 'admin' || OWN_AREAS[role].includes(area);
}
