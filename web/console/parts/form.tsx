import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Fault } from '../../../core/fault.ts';
import { Refusal } from '../../../core/refusal.ts';
import { Outdated } from '../edit.ts';
import { useExplain } from '../text/explain.ts';
import { useText } from '../text/text.ts';
import { Control } from './control.tsx';
import { EarlyStarts, type FieldProps } from './early-starts.tsx';
import { type Field, type FieldName, type Texts, textsOf, type Values, valuesOf } from './form-values.ts';
import { RefusalNotice } from './page.tsx';
import { OutdatedNotice, WarningsNotice } from './second-thoughts.tsx';

const TYPES = { paragraph: 'textarea', day: 'date', time: 'datetime-local', flag: 'checkbox' } as const;
const KEYBOARDS = { count: 'numeric', money: 'decimal' } as const;

function FormField(props: FieldProps): VNode {
  const { field, text, fault, onChange } = props;
  const t = useText();
  const id = useId();
  const { name, kind, required, locked, hint, choices } = field;
  if (kind === 'starts') return <EarlyStarts {...props} />;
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
  initial?: Values | ((typed: Texts) => Values);
  /** What had been typed when the operator last left this form. */
  draft?: Texts;
  submitLabel: string;
  onType?: (typed: Texts) => void;
  /** Likely slips. They are shown in place of saving, and the operator may then go ahead. */
  warnings?: (values: Values, changed: Values) => Fault[];
  /** `changed` has only what the operator touched, so that saving does not undo a colleague's edit. Emptied is null. */
  onSubmit: (values: Values, changed: Values) => Promise<unknown>;
  /** The way out, beside the submit button. */
  children: ComponentChildren;
};

/** The last press of the button. It holds no words, so its faults follow a change of language. */
type Attempt = { texts: Texts; busy?: true; refusal?: Refusal; warnings?: Fault[] };

export function Form({
  groups,
  initial = {},
  draft = {},
  submitLabel,
  children,
  ...handlers
}: FormProps): VNode {
  const t = useText();
  const explain = useExplain();
  const element = useRef<HTMLFormElement>(null);
  const all = groups.flatMap((group) => group.fields).filter((field) => field !== false);
  const [typed, setTyped] = useState(draft);
  const original = textsOf(all, typeof initial === 'function' ? initial(typed) : initial, typed.currency);
  const texts = { ...original, ...typed };
  const [attempt, setAttempt] = useState<Attempt>();
  const lastWarned = useRef('[]');
  const fields = all
    .filter(({ only }) => !only || only[1].includes(texts[only[0]] ?? ''))
    // A field that became locked after it was typed in must stay open, or the change could not be taken back.
    .map((field) => (field.name in typed ? { ...field, locked: false } : field));

  // At once: a frame later, it would take the focus from someone who has begun to type elsewhere.
  useLayoutEffect(
    () => element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus(),
    [attempt],
  );

  function type(name: FieldName, text: string): void {
    setTyped((last) => ({ ...last, [name]: text }));
    handlers.onType?.({ ...typed, [name]: text });
  }

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (attempt?.busy) return;
    const { values, faults } = valuesOf(fields, texts, t);
    if (Object.keys(faults).length > 0) return setAttempt({ texts });

    const touched = (name: FieldName): boolean => texts[name] !== original[name];
    const changed = fields.filter(
      ({ name, kind, only }) =>
        touched(name) || (kind === 'money' && touched('currency')) || (only && touched(only[0])),
    );
    // What was typed and then put back is no change, and must not become one if `initial` moves on.
    const kept = fields.flatMap(({ name, only }) => (touched(name) ? [name, only?.[0] ?? name] : []));
    setTyped(Object.fromEntries(kept.map((name) => [name, texts[name]])));
    const changes = Object.fromEntries(changed.map(({ name }) => [name, values[name] ?? null]));
    const warnings = handlers.warnings?.(values, changes) ?? [];
    const isNews = warnings.length > 0 && JSON.stringify(warnings) !== lastWarned.current;
    lastWarned.current = JSON.stringify(warnings);
    if (isNews) return setAttempt({ texts, warnings });

    setAttempt({ texts, busy: true });
    const answer = await handlers.onSubmit(values, changes);
    setAttempt(answer instanceof Refusal ? { texts, refusal: answer } : undefined);
  }

  const { refusal, busy } = attempt ?? {};
  const isBeside = ({ field }: Fault): boolean =>
    fields.some(({ name, locked }) => name === field && !locked);
  // A fault goes beside its field. If any has no field that could be corrected, all are told together.
  const besides = refusal?.faults.every(isBeside) ? refusal.faults : [];
  const faults: Texts = {
    ...(attempt && valuesOf(fields, attempt.texts, t).faults),
    ...Object.fromEntries(besides.map((fault) => [fault.field, explain.fault(fault)])),
  };
  const isAsTried = (name: FieldName): boolean => texts[name] === attempt?.texts[name];
  const warnings = fields.every(({ name }) => isAsTried(name)) ? attempt?.warnings : undefined;
  const outdated = refusal instanceof Outdated && refusal;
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
                  fault={isAsTried(field.name) ? faults[field.name] : undefined}
                  onChange={(text) => type(field.name, text)}
                />
              ))}
          </div>
        </section>
      ))}
      {warnings && <WarningsNotice warnings={warnings} />}
      {outdated && <OutdatedNotice outdated={outdated} />}
      {!outdated && besides.length === 0 && <RefusalNotice refusal={refusal} />}
      <div class="actions">
        {children}
        <button type="submit" class="button primary" aria-disabled={busy}>
          {outdated || warnings ? t.form.anyway(submitLabel) : submitLabel}
        </button>
      </div>
    </form>
  );
}
