// What an operator says about a file's columns, as the API takes it and as this browser remembers it.
import type { Reading } from '../../../core/api/preload.ts';
import { recall, remember } from '../../shared/storage.ts';

/** One of our columns is read from a header of the file, has one value in all rows, or with `null` is left out. */
export type Match = { header: string | null } | { value: string };

/** `columns` has only those that differ from what the file's headers mean by themselves. */
export type Matches = { columns: Record<string, Match>; ignoreUnknown: boolean };

export const NO_MATCHES: Matches = { columns: {}, ignoreUnknown: false };

const STORED_AS = 'matches';
/** More kinds of file than a shop has. */
const MOST_REMEMBERED = 20;

/** `plain` is how the file is read when nothing is said about it. */
export function queryOf({ columns, ignoreUnknown }: Matches, plain: Reading): [string, string][] {
  const said = Object.entries(columns);
  const mapped = said.map(([, match]) => ('header' in match ? match.header : null));
  // A header that is mapped loses its own meaning, but the page still shows it with that one too.
  const kept = plain.columns.filter(
    ({ name, header }) => !plain.exportOf && !(name in columns) && mapped.includes(header),
  );
  return [
    ...kept.map(({ name, header }): [string, string] => ['map', `${header}=${name}`]),
    ...said.map(([name, match]): [string, string] =>
      'value' in match ? ['set', `${name}=${match.value}`] : ['map', `${match.header ?? ''}=${name}`],
    ),
    ['ignoreUnknown', String(ignoreUnknown)],
  ];
}

/** Files with the same headers are of one kind. */
const kindOf = ({ headers }: Reading): string => JSON.stringify(headers.map(({ name }) => name).sort());

const remembered = (): [kind: string, matches: Matches][] => JSON.parse(recall(STORED_AS) ?? '[]');

export const recallMatches = (plain: Reading): Matches | undefined =>
  new Map(remembered()).get(kindOf(plain));

export function rememberMatches(plain: Reading, matches: Matches): void {
  const others = remembered().filter(([kind]) => kind !== kindOf(plain));
  remember(STORED_AS, JSON.stringify([[kindOf(plain), matches], ...others].slice(0, MOST_REMEMBERED)));
}
