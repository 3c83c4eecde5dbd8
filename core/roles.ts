export const roles = ['admin', 'editor', 'shop', 'viewer'] as const;
export type Role = (typeof roles)[number];

/** The parts of the admin API. `orders` also covers payments, campaign members and the statement. */
export type Area = 'sales' | 'orders' | 'envelopes' | 'system';

export type Operator = { name: string; role: Role };

export function may(role: Role, action: 'read' | 'write', area: Area): boolean {
  if (role === 'viewer') return action === 'read';
  return role === 'admin' || area === (role === 'editor' ? 'sales' : 'orders');
}
