import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Page } from '../../../core/api/fields.ts';
import { type Resource, useResource } from '../resource.ts';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';

export type Paged<Item> = Resource<Page<Item>> & { showMore: () => void };

/** One of the buyer's lists, a page longer each time they ask. */
export function usePaged<Item>(path: string, key?: unknown): Paged<Item> {
  const { api } = useSite();
  const [pages, setPages] = useState(1);
  const list = useResource(() => api.list<Item>(path, pages), { key: JSON.stringify([pages, key]) });
  return { ...list, showMore: () => setPages(pages + 1) };
}

export function ShowMore({ next, onClick }: { next: string | null; onClick: () => void }): VNode | null {
  const text = usePageText();
  if (!next) return null;
  return (
    <button type="button" class="button show-more" onClick={onClick}>
      {text.showMore}
    </button>
  );
}
