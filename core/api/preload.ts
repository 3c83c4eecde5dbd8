import { z } from 'zod';
import { faultFields } from './fields.ts';
import { Change } from './operations.ts';

export const PreloadReport = z
  .object({
    applied: z.boolean().describe('False after a dry run, and whenever there is a fault'),
    fingerprint: z.string().describe('Of what the file would change. Give it as `expect` to apply just that'),
    outdated: z
      .boolean()
      .describe('The file would now change something else than `expect` named, which `sales` shows'),
    sales: z.array(
      z.object({
        row: z.int(),
        id: z.string(),
        action: z.enum(['create', 'update', 'unchanged']),
        fields: Change.shape.fields,
        warnings: z
          .array(z.object({ field: z.string().nullable(), ...faultFields }))
          .describe('What it takes from a sale that is on now, and times in the past'),
      }),
    ),
    faults: z.array(
      z.object({
        row: z.int().nullable(),
        column: z.string().nullable(),
        ...faultFields,
        detail: z.string().describe('In English, for people'),
      }),
    ),
  })
  .meta({ id: 'PreloadReport' });
export type PreloadReport = z.infer<typeof PreloadReport>;
