import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { navigate } from '../../shared/router.tsx';
import { queryOfPage, withQuery } from '../load.ts';
import { useText } from '../text/text.ts';
import { type Choice, Control } from './control.tsx';

type Filter = { name: string; label: string; type?: 'date'; choices?: Choice[] };

/** Keeps its values in the address, so that a search can be linked to and gone back to. */
export function Filters({ filters }: { filters: (Filter | false)[] }): VNode {
  const t = useText();
  const [query, setQuery] = useState(queryOfPage);

  function search(event: Event): void {
    event.preventDefault();
    navigate(withQuery(location.pathname, query));
  }

  return (
    <form class="filters" role="search" onSubmit={search}>
      {filters
        .filter((filter) => filter !== false)
        .map(({ name, label, type, choices }) => (
          <div class="field" key={name}>
            <label for={name}>{label}</label>
            <Control
              id={name}
              type={type}
              choices={choices}
              value={query[name] ?? choices?.[0]?.[0] ?? ''}
              onChange={(value) => setQuery({ ...query, [name]: value })}
            />
          </div>
        ))}
      <button type="submit" class="button">
        {t.common.search}
      </button>
    </form>
  );
}
