import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { navigate } from '../../shared/router.tsx';
import { type Query, queryOfPage, useNavigation, withQuery } from '../load.ts';
import { useText } from '../text/text.ts';
import { type Choice, Control } from './control.tsx';

export type Search = {
  /** What was last searched for. It is in the address, so that a search can be linked to and gone back to. */
  query: Query;
  /** What the boxes hold now. */
  typed: Query;
  type: (name: string, value: string) => void;
  submit: () => void;
};

export function useSearch(): Search {
  const [typed, setTyped] = useState(queryOfPage);
  useNavigation(() => setTyped(queryOfPage()));
  return {
    query: queryOfPage(),
    typed,
    type: (name, value) => setTyped((last) => ({ ...last, [name]: value })),
    submit: () => navigate(withQuery(location.pathname, typed)),
  };
}

export type Filter = { name: string; label: string; type?: 'date'; choices?: Choice[] };

export function Filters({ search, filters }: { search: Search; filters: Filter[] }): VNode {
  const t = useText();

  function submit(event: Event): void {
    event.preventDefault();
    search.submit();
  }

  return (
    <form class="filters" role="search" onSubmit={submit}>
      {filters.map(({ name, label, type, choices }) => (
        <div class="field" key={name}>
          <label for={name}>{label}</label>
          <Control
            id={name}
            type={type}
            choices={choices}
            value={search.typed[name] ?? choices?.[0]?.[0] ?? ''}
            onChange={(value) => search.type(name, value)}
          />
        </div>
      ))}
      <button type="submit" class="button">
        {t.common.search}
      </button>
    </form>
  );
}
