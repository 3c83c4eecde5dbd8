import type { Audit } from '../core/api/operations.ts';
import { audit as auditDrops } from '../engine/audit/audit.ts';
import { unlessRefused } from './failure.ts';
import { withEngine } from './with-engine.ts';

function summaryOf({ drops }: Audit): string {
  const problems = drops.flatMap(({ kind, id, problems }) =>
    problems.map(({ check, detail }) => `${kind} ${id}: ${check}: ${detail}`),
  );
  const broken = drops.filter((drop) => !drop.ok).length;
  return [
    ...problems,
    `Sales and envelopes checked: ${drops.length}. With a broken promise: ${broken}.`,
  ].join('\n');
}

export async function audit(id: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const report = unlessRefused(await withEngine((engine) => auditDrops(engine, id)));
  console.log(json ? JSON.stringify(report, null, 2) : summaryOf(report));
  if (!report.ok) process.exitCode = 1;
}
