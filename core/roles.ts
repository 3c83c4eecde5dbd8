export const roles = ['admin', 'editor', 'shop', 'viewer', 'monitor'] as const;
export type Role = (typeof roles)[number];

/** The parts of the admin API. `orders` also covers payments, campaign members and the statement. */
export type Area = 'sales' | 'orders' | 'envelopes' | 'system' | 'metrics';

export type Operator = { name: string; role: Role };

const OWN_AREA = { editor: 'sales', shop: 'orders', monitor: 'metrics' };

export function may(role: Role, action: 'read' | 'write', area: Area): boolean {
  if (role === 'viewer') return action === 'read';
  return role === 'admin' || area === OWN_AREA[role];
}
