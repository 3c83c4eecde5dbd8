import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Listed } from '../load.ts';
import { useText } from '../text/text.ts';
import { Await } from './page.tsx';

/** `number` is set right. `wide` takes a whole line on a phone. `action` has no visible heading. */
export type Column<Item> = [
  heading: string,
  cell: (item: Item) => ComponentChildren,
  look?: 'number' | 'wide' | 'action',
];

type Props<Item> = { columns: (Column<Item> | false)[]; empty: ComponentChildren };

/** As many as a page of the API holds. */
const ROWS_AT_ONCE = 100;

type Keyed = { id?: string; ticketId?: string; userId?: string };
const keyOf = ({ id, ticketId, userId }: Keyed): string | undefined => id ?? ticketId ?? userId;

type TableProps<Item> = Props<Item> & {
  items: Item[];
  /** Fetches further items, where there are any. */
  more?: () => void;
};

export function Table<Item>({ items, columns: offered, empty, more }: TableProps<Item>): VNode {
  const t = useText();
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const columns = offered.filter((column) => column !== false);

  function showMore(): void {
    setShown(shown + ROWS_AT_ONCE);
    if (items.length < shown + ROWS_AT_ONCE) more?.();
  }

  return (
    <div class="card table">
      {items.length === 0 ? (
        <p class="empty">{more ? t.common.noneSoFar : empty}</p>
      ) : (
        <table>
          <thead>
            <tr>
              {columns.map(([heading, , look]) => (
                <th key={heading} class={look} scope="col">
                  <span class={look === 'action' ? 'visually-hidden' : undefined}>{heading}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {items.slice(0, shown).map((item, index) => (
              // By id, so that an open dialog stays with its row when new rows come in above.
              <tr key={keyOf(item as Keyed) ?? index}>
                {columns.map(([heading, cell, look]) => (
                  <td key={heading} class={look} data-heading={heading}>
                    {cell(item)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {(more || items.length > shown) && (
        <button type="button" class="button small more" onClick={showMore}>
          {t.common.more}
        </button>
      )}
    </div>
  );
}

/** A list from the API, a page at a time. */
export function ListTable<Item>({ list, ...table }: Props<Item> & { list: Listed<Item> }): VNode {
  return (
    <Await loaded={list}>
      {({ items, next }) => <Table {...table} items={items} more={next ? list.more : undefined} />}
    </Await>
  );
}
