import type { VNode } from 'preact';
import type { Reading } from '../../../core/api/preload.ts';
import { type Column, mainColumns, columnOf, requiredFields } from '../../../core/sheet-columns.ts';
import { type Choice, Control } from '../parts/control.tsx';
import { labelOf, useText } from '../text/text.ts';
import type { Match, Matches } from './upload-matches.ts';

const ONE_VALUE = 'value';
const LEFT_OUT = '';
/** Tells a header from the two choices above. */
const HEADER = '=';

/** How a value is written, where that is not plain from its name. */
const EXAMPLES: Partial<Record<Column['kind'], string>> = {
  time: '2030-03-01 10:00',
  amount: '19.90',
  currency: 'CNY',
};

function Source({
  column,
  plain,
  match,
  onChange,
}: {
  column: Column;
  plain: Reading;
  match: Match;
  onChange: (match: Match) => void;
}): VNode {
  const t = useText();
  const words = t.upload.matching;
  const id = `match-${column.names[0]}`;
  const label = labelOf(t.fields, column.field);
  const choices: Choice[] = [
    [LEFT_OUT, words.leftOut],
    [ONE_VALUE, words.oneValue],
    ...plain.headers.map(
      ({ name, example }): Choice => [HEADER + name, example ? words.example(name, example) : name],
    ),
  ];
  const matchOf = (choice: string): Match =>
    choice === ONE_VALUE
      ? { value: '' }
      : { header: choice === LEFT_OUT ? null : choice.slice(HEADER.length) };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <Control
        id={id}
        choices={choices}
        value={'value' in match ? ONE_VALUE : match.header === null ? LEFT_OUT : HEADER + match.header}
        onChange={(choice) => onChange(matchOf(choice))}
      />
      {'value' in match && (
        <input
          class="input"
          aria-label={words.valueOf(label)}
          placeholder={EXAMPLES[column.kind]}
          value={match.value}
          onInput={(event) => onChange({ value: event.currentTarget.value })}
        />
      )}
    </div>
  );
}

type Props = {
  /** How the file is read when nothing is said about it. */
  plain: Reading;
  isNeeded: boolean;
  matches: Matches;
  onChange: (matches: Matches) => void;
  onCheck: () => void;
};

/** For each field of a sale, the file's column that it is read from, or one value for all rows. */
export function Matching({ plain, isNeeded, matches, onChange, onCheck }: Props): VNode {
  const t = useText();
  const words = t.upload.matching;
  const ownHeader = ({ field }: Column): string | null =>
    plain.columns.find(({ name }) => columnOf(name)?.field === field)?.header ?? null;
  const isShown = (column: Column): boolean =>
    requiredFields.includes(column.field) || ownHeader(column) !== null || column.names[0] in matches.columns;

  function choose(column: Column, match: Match): void {
    const columns = { ...matches.columns, [column.names[0]]: match };
    // Said aloud, an export's own column would be read as it stands, and not as its shop means it.
    if ('header' in match && match.header !== null && match.header === ownHeader(column))
      delete columns[column.names[0]];
    onChange({ ...matches, columns });
  }

  const further = mainColumns.filter((column) => !isShown(column));
  return (
    <details class="card matching" open={isNeeded}>
      <summary>{words.title}</summary>
      <form
        class="panel"
        onSubmit={(event) => {
          event.preventDefault();
          onCheck();
        }}
      >
        <p class="hint">{words.about}</p>
        <div class="fields">
          {mainColumns.filter(isShown).map((column) => (
            <Source
              key={column.field}
              column={column}
              plain={plain}
              match={matches.columns[column.names[0]] ?? { header: ownHeader(column) }}
              onChange={(match) => choose(column, match)}
            />
          ))}
          <div class="field">
            <label for="further">{words.further}</label>
            <Control
              key={further.length}
              id="further"
              choices={[
                ['', '–'],
                ...further.map(({ names, field }): Choice => [names[0], labelOf(t.fields, field)]),
              ]}
              value=""
              onChange={(name) => choose(columnOf(name) as Column, { header: null })}
            />
          </div>
        </div>
        <div class="spread">
          <div class="field flag">
            <Control
              id="ignore-unknown"
              type="checkbox"
              value={matches.ignoreUnknown ? 'on' : ''}
              onChange={(value) => onChange({ ...matches, ignoreUnknown: value === 'on' })}
            />
            <label for="ignore-unknown">{words.ignoreUnknown}</label>
          </div>
          <button type="submit" class="button small">
            {words.check}
          </button>
        </div>
      </form>
    </details>
  );
}
