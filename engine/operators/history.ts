import type { Page } from '../../core/api/fields.ts';
import type { Change } from '../../core/api/operations.ts';
import { listChanges } from '../../db/changes.ts';
import type { Engine } from '../engine.ts';

/** Who changed what and when, newest first. Each change is written by the transaction that makes it. */
export const readHistory = (
  { db }: Engine,
  filter: { subject?: string; after?: string },
): Promise<Page<Change>> => listChanges(db, filter);
