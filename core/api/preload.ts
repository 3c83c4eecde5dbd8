import { z } from 'zod';
import { faultFields } from './fields.ts';
import { Change } from './operations.ts';

/** A query gives a parameter that is not repeated as text. */
const pairs = z.union([z.string().max(4200), z.array(z.string().max(4200)).max(250)]).optional();

export const PreloadOptions = z.object({
  dryRun: z.stringbool().default(false),
  expect: z
    .string()
    .max(64)
    .optional()
    .describe('The `fingerprint` of a dry run. Nothing is written if the changes are no longer those'),
  timeZone: z.string().max(64).optional(),
  encoding: z.string().max(64).optional(),
  map: pairs.describe(
    "`THEIRS=ours` reads the file's column as ours. An empty side leaves the other out. May repeat",
  ),
  set: pairs.describe('`ours=value` gives every row that value, whatever the file says. May repeat'),
  ignoreUnknown: z.stringbool().optional().describe('Leaves out the columns that are not known'),
});
export type PreloadOptions = z.output<typeof PreloadOptions>;

const Reading = z.object({
  exportOf: z.enum(['Shopify', 'WooCommerce']).nullable(),
  headers: z.array(z.object({ name: z.string(), example: z.string() })).describe("The file's columns"),
  columns: z
    .array(z.object({ name: z.string(), header: z.string().nullable() }))
    .describe('Ours, each with the header that it is read from. That is null where `set` gives the value'),
  unused: z.array(z.string()).describe('The headers that nothing is read from'),
  passedOver: z
    .array(
      z.object({ reason: z.enum(['header', 'picture', 'parent', 'not_for_sale']), rows: z.array(z.int()) }),
    )
    .describe(
      'Rows that are no sales. A `parent` stands for a product whose variants have rows of their own',
    ),
});
export type Reading = z.infer<typeof Reading>;

export const PreloadReport = z
  .object({
    applied: z.boolean().describe('False after a dry run, and whenever there is a fault'),
    fingerprint: z.string().describe('Of what the file would change. Give it as `expect` to apply just that'),
    outdated: z
      .boolean()
      .describe('The file would now change something else than `expect` named, which `sales` shows'),
    reading: Reading.nullable().describe('How the file was understood. Null if it could not be opened'),
    sales: z.array(
      z.object({
        row: z.int(),
        id: z.string(),
        action: z.enum(['create', 'update', 'unchanged']),
        currency: z.string().describe('Of its amounts, once the file is loaded'),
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
