// How a schema's complaints become faults.
import { z } from 'zod';
import { type Fault, type FaultCode, faultIn } from '../fault.ts';
import { Refusal } from '../refusal.ts';

/** Enough to correct a form by. A body of nothing but unknown fields gets a short answer all the same. */
const MAX_FAULTS = 10;
const UNITS: Record<string, 'characters' | 'items'> = { string: 'characters', array: 'items' };
const MARK = 'fault:';

/** Give this to a check in place of a message, and its failure is that fault. */
export const asFault = (code: FaultCode): string => MARK + code;

function faultsOfIssue(issue: z.core.$ZodIssue, currency: string | undefined): Fault[] {
  const field = issue.path.join('.') || null;
  if (issue.message.startsWith(MARK)) {
    const params = ('params' in issue && issue.params) || {};
    return [{ field, code: issue.message.slice(MARK.length) as FaultCode, params }];
  }
  const unit = 'origin' in issue ? UNITS[issue.origin ?? ''] : undefined;
  const measure = unit ? { unit } : currency && field?.endsWith('Minor') ? { currency } : {};
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => faultIn([...issue.path, key].join('.'), 'unknown_field'));
    case 'invalid_type':
      return [
        issue.input === undefined
          ? faultIn(field, 'required')
          : faultIn(field ?? 'body', 'wrong_type', { expected: issue.expected }),
      ];
    case 'too_small':
      return [faultIn(field, 'too_small', { minimum: Number(issue.minimum), ...measure })];
    case 'too_big':
      return [faultIn(field, 'too_big', { maximum: Number(issue.maximum), ...measure })];
    case 'invalid_value':
      return [faultIn(field, 'not_one_of', { values: issue.values.map(String) })];
    default:
      return [faultIn(field, 'bad_value')];
  }
}

/** The parsed value, or a refusal that names each field at fault. */
export function checked<Value>(schema: z.ZodType<Value>, input: unknown): Value | Refusal {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  // Only the input tells a missing field from a wrong one, and asking for it makes every parse slower.
  const { issues } = schema.safeParse(input, { reportInput: true }).error as z.ZodError;
  const { currency } = Object(input) as { currency?: string };
  const known = issues.some(({ path }) => path[0] === 'currency') ? undefined : currency;
  return new Refusal('invalid', issues.flatMap((issue) => faultsOfIssue(issue, known)).slice(0, MAX_FAULTS));
}
