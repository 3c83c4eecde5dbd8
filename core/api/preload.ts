import { z } from 'zod';
import { Change } from './operations.ts';

export const PreloadReport = z
  .object({
    applied: z.boolean().describe('False after a dry run, and whenever there is a fault'),
    sales: z.array(
      z.object({
        row: z.int(),
        id: z.string(),
        action: z.enum(['create', 'update', 'unchanged']),
        fields: Change.shape.fields,
      }),
    ),
    faults: z.array(z.object({ row: z.int().nullable(), column: z.string().nullable(), detail: z.string() })),
  })
  .meta({ id: 'PreloadReport' });
export type PreloadReport = z.infer<typeof PreloadReport>;
