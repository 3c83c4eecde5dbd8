// What keeps one operator from undoing another's change.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { checked } from '../../core/api/faults.ts';
import { Refusal, refuse } from '../../core/refusal.ts';

/** From If-Match and If-None-Match. `tags` lists what the caller has seen, and `*` stands for anything. */
export type Precondition = { tags?: string[]; mustBeNew?: boolean };

/** The same for the same terms, in whatever order their fields were stored. */
export function etagOf(terms: object): string {
  const fields = Object.entries(terms).sort(([a], [b]) => (a < b ? -1 : 1));
  return `"${hash('sha256', JSON.stringify(fields), 'base64url').slice(0, 22)}"`;
}

/** `current` gives the tag of what is stored, or undefined if nothing is. */
export function unlessAsSeen(
  { tags, mustBeNew }: Precondition,
  current: () => string | undefined,
): Refusal | undefined {
  if (!tags && !mustBeNew) return undefined;
  const tag = current();
  if (mustBeNew && tag) return refuse('changed_meanwhile', 'id', 'id_taken');
  return tags && !(tag && (tags.includes(tag) || tags.includes('*')))
    ? new Refusal('changed_meanwhile')
    : undefined;
}

/**
 * JSON Merge Patch, checked as a whole afterwards. Null is kept where it is a value of the field, such as "no limit".
 * Anywhere else it takes the field back to its default.
 */
export function patched<Value extends object>(
  schema: z.ZodType<Value>,
  fields: z.ZodObject,
  stored: Value,
  patch: object,
): Value | Refusal {
  const entries = Object.entries({ ...stored, ...patch });
  return checked(
    schema,
    Object.fromEntries(
      entries.filter(([name, value]) => value !== null || fields.shape[name].safeParse(null).success),
    ),
  );
}
