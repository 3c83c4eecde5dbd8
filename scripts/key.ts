import type { Role } from '../core/roles.ts';
import { createKey, listKeys, revokeKey } from '../engine/operators/keys.ts';
import { unlessRefused } from './failure.ts';
import { operatorName, withEngine } from './with-engine.ts';

export async function create(name: string, { role }: { role: Role }): Promise<void> {
  const secret = unlessRefused(await withEngine((engine) => createKey(engine, operatorName(), name, role)));
  console.error(`Created the ${role} key "${name}". Only its hash is stored, so copy it now:`);
  console.log(secret);
}

export async function list(): Promise<void> {
  const keys = await withEngine(listKeys);
  const rows = [
    ['NAME', 'ROLE', 'CREATED', 'REVOKED'],
    ...keys.map((key) => [key.name, key.role, key.createdAt, key.revokedAt ?? '']),
  ];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  for (const row of rows) {
    console.log(
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join('  ')
        .trimEnd(),
    );
  }
}

export async function revoke(name: string): Promise<void> {
  unlessRefused(await withEngine((engine) => revokeKey(engine, operatorName(), name)));
  console.log(`Revoked the key "${name}".`);
}
