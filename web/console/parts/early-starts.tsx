import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { MAX_EARLY_STARTS } from '../../../core/api/sales.ts';
import { useText } from '../text/text.ts';
import { Control } from './control.tsx';
import { type EarlyStart, type Field, startsIn, textOfStarts } from './form-values.ts';

export type FieldProps = {
  field: Field;
  text: string;
  fault: string | undefined;
  onChange: (text: string) => void;
};

/** A field of several rows, each with one of the field's choices of audience and a time. */
export function EarlyStarts({ field, text, fault, onChange }: FieldProps): VNode {
  const t = useText();
  const id = useId();
  const starts = startsIn(text);
  const set = (changed: EarlyStart[]): void => onChange(textOfStarts(changed));
  const marks = { 'aria-invalid': Boolean(fault), 'aria-describedby': id };
  const change = (index: number, part: Partial<EarlyStart>): void =>
    set(starts.map((start, at) => (at === index ? { ...start, ...part } : start)));
  return (
    <fieldset class="field starts">
      <legend>{t.fields[field.name]}</legend>
      {starts.map(({ audience, startsAt }, index) => (
        <div key={index} class="actions">
          <Control
            {...marks}
            aria-label={t.saleForm.earlyAudience(index + 1)}
            choices={[['', t.form.choose], ...(field.choices ?? [])]}
            value={audience}
            onChange={(chosen) => change(index, { audience: chosen })}
          />
          <Control
            {...marks}
            aria-label={t.saleForm.earlyStart(index + 1)}
            type="datetime-local"
            value={startsAt}
            onChange={(time) => change(index, { startsAt: time })}
          />
          <button
            type="button"
            class="button small"
            onClick={() => set(starts.filter((_, at) => at !== index))}
          >
            {t.common.remove}
          </button>
        </div>
      ))}
      <p id={id} class={fault ? 'hint fault' : 'hint'}>
        {fault ?? field.hint}
      </p>
      {starts.length < MAX_EARLY_STARTS && (
        <button
          type="button"
          class="button small"
          onClick={() => set([...starts, { audience: '', startsAt: '' }])}
        >
          {t.saleForm.addEarlyStart}
        </button>
      )}
    </fieldset>
  );
}
