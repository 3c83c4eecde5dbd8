import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import type { Fault } from '../../../core/fault.ts';
import { Refusal } from '../../../core/refusal.ts';
import { Outdated } from '../edit.ts';
import { useExplain } from '../text/explain.ts';
import { useText } from '../text/text.ts';
import { Control } from './control.tsx';
import { type Field, type FieldName, type Texts, textsOf, type Values, valuesOf } from './form-values.ts';
import { isRepeatedClick, OutdatedNotice } from './outdated-notice.tsx';
import { RefusalNotice } from './page.tsx';

const TYPES = { paragraph: 'textarea', time: 'datetime-local', flag: 'checkbox' } as const;
const KEYBOARDS = { count: 'numeric', money: 'decimal' } as const;

type FieldProps = { field: Field; text: string; fault: string | undefined; onChange: (text: string) => void };

function FormField({ field, text, fault, onChange }: FieldProps): VNode {
  const t = useText();
  const id = useId();
  const { name, kind, required, locked, hint, choices } = field;
  const isOptional = !required && kind !== 'flag' && kind !== 'choice';
  return (
    <div class={`field ${kind}`}>
      <label for={id}>
        {t.fields[name]} {isOptional && <span class="hint">{t.form.optional}</span>}
      </label>
      <Control
        id={id}
        type={TYPES[kind as keyof typeof TYPES]}
        inputMode={KEYBOARDS[kind as keyof typeof KEYBOARDS]}
        choices={choices}
        required={required}
        disabled={locked}
        aria-invalid={Boolean(fault)}
        aria-describedby={`${id}-note`}
        value={text}
        onChange={onChange}
      />
      <p id={`${id}-note`} class={fault ? 'hint fault' : 'hint'}>
        {fault ?? hint}
      </p>
    </div>
  );
}

export type FormProps = {
  groups: { title?: string; about?: string; fields: (Field | false)[] }[];
  /** If these change, the fields that the operator has not touched follow. */
  initial?: Values;
  submitLabel: string;
  /** `changed` has only what the operator touched, so that saving does not undo a colleague's edit. Emptied is null. */
  onSubmit: (values: Values, changed: Values) => Promise<unknown>;
  /** The way out, beside the submit button. */
  children: ComponentChildren;
};

export function Form({ groups, initial = {}, submitLabel, onSubmit, children }: FormProps): VNode {
  const t = useText();
  const explain = useExplain();
  const element = useRef<HTMLFormElement>(null);
  const all = groups.flatMap((group) => group.fields).filter((field) => field !== false);
  const [typed, setTyped] = useState<Texts>({});
  const original = textsOf(all, initial, typed.currency);
  const texts = { ...original, ...typed };
  const [outcome, setOutcome] = useState<{ faults: Texts; refusal?: Refusal; busy?: true }>({ faults: {} });
  const fields = all
    .filter(({ unless }) => !(unless && texts[unless]))
    // A field that became locked after it was typed in must stay open, or the change could not be taken back.
    .map((field) => (field.name in typed ? { ...field, locked: false } : field));

  useEffect(() => element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus(), [outcome]);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (outcome.busy) return;
    const { values, faults } = valuesOf(fields, texts, t);
    if (Object.keys(faults).length > 0) return setOutcome({ faults });

    const touched = (name: FieldName): boolean => texts[name] !== original[name];
    const changed = fields.filter(
      ({ name, kind, unless }) =>
        touched(name) || (kind === 'money' && touched('currency')) || (unless && touched(unless)),
    );
    // What was typed and then put back is no change, and must not become one if `initial` moves on.
    const kept = fields.flatMap(({ name, unless }) => (touched(name) ? [name, unless ?? name] : []));
    setTyped(Object.fromEntries(kept.map((name) => [name, texts[name]])));
    setOutcome({ faults: {}, busy: true });
    const answer = await onSubmit(
      values,
      Object.fromEntries(changed.map(({ name }) => [name, values[name] ?? null])),
    );
    if (!(answer instanceof Refusal)) return setOutcome({ faults: {} });
    const isBeside = ({ field }: Fault): boolean =>
      fields.some(({ name, locked }) => name === field && !locked);
    // A fault goes beside its field. If any has no field that could be corrected, all are told together.
    if (answer.faults.length === 0 || !answer.faults.every(isBeside))
      return setOutcome({ faults: {}, refusal: answer });
    setOutcome({
      faults: Object.fromEntries(answer.faults.map((fault) => [fault.field, explain.fault(fault)])),
    });
  }

  const outdated = outcome.refusal instanceof Outdated && outcome.refusal;
  return (
    <form class="form" ref={element} noValidate onSubmit={submit}>
      {groups.map(({ title, about, fields: own }) => (
        <section key={title} class={title && 'card'}>
          {title && (
            <div>
              <h2>{title}</h2>
              <p class="hint">{about}</p>
            </div>
          )}
          <div class="fields">
            {fields
              .filter((field) => own.some((one) => one && one.name === field.name))
              .map((field) => (
                <FormField
                  key={field.name}
                  field={field}
                  text={texts[field.name] ?? ''}
                  fault={outcome.faults[field.name]}
                  onChange={(text) => setTyped((last) => ({ ...last, [field.name]: text }))}
                />
              ))}
          </div>
        </section>
      ))}
      {outdated ? <OutdatedNotice outdated={outdated} /> : <RefusalNotice refusal={outcome.refusal} />}
      <div class="actions">
        {children}
        <button
          type="submit"
          class="button primary"
          aria-disabled={outcome.busy}
          onClick={(event) => outdated && isRepeatedClick(event) && event.preventDefault()}
        >
          {outdated ? t.form.anyway(submitLabel) : submitLabel}
        </button>
      </div>
    </form>
  );
}
