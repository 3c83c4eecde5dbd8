// What is typed into a page's form stays in this tab until it is saved or discarded.
import { recall, remember } from '../shared/storage.ts';
import type { Texts } from './parts/form-values.ts';

/** `basis` is what the form rested on, such as the sale as it was then. */
type Draft = { typed: Texts; basis?: unknown };

const allDrafts = (): Record<string, Draft | undefined> =>
  JSON.parse(recall('drafts', 'sessionStorage') ?? '{}');

export const addressOfPage = (): string => location.pathname + location.search;

export const recallDraft = (address = addressOfPage()): Draft | undefined => allDrafts()[address];

export const keepDraft = (address: string, draft: Draft | undefined): void =>
  remember('drafts', JSON.stringify({ ...allDrafts(), [address]: draft }), 'sessionStorage');

export const forgetDrafts = (): void => remember('drafts', undefined, 'sessionStorage');

/** With its draft, a form goes on as if it had stayed open, and so notices what a colleague has changed since. */
export const resumed = <Basis>(fresh: Basis): Basis => (recallDraft()?.basis as Basis | undefined) ?? fresh;
