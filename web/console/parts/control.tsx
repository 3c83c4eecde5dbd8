import type { VNode } from 'preact';

export type Choice = [value: string, label: string];

type Props = {
  id?: string;
  value: string;
  onChange: (value: string) => void;
  type?: 'date' | 'datetime-local' | 'checkbox' | 'textarea';
  choices?: Choice[];
  inputMode?: 'numeric' | 'decimal';
  required?: boolean;
  disabled?: boolean;
  'aria-label'?: string;
  'aria-invalid'?: boolean;
  'aria-describedby'?: string;
};

/** Any kind of input, with a text for its value. A checkbox's is `on` or empty. */
export function Control({ type, choices, value, onChange, ...attributes }: Props): VNode {
  if (type === 'checkbox') {
    return (
      <input
        {...attributes}
        type="checkbox"
        checked={value === 'on'}
        onChange={(event) => onChange(event.currentTarget.checked ? 'on' : '')}
      />
    );
  }
  const bound = {
    ...attributes,
    class: 'input',
    value,
    onInput: (event: { currentTarget: { value: string } }): void => onChange(event.currentTarget.value),
  };
  if (choices) {
    return (
      <select {...bound}>
        {choices.map(([choice, label]) => (
          <option key={choice} value={choice}>
            {label}
          </option>
        ))}
      </select>
    );
  }
  if (type === 'textarea') return <textarea {...bound} rows={3} />;
  if (type) return <input {...bound} type={type} step={1} />;
  return <input {...bound} autocomplete="off" autocapitalize="none" />;
}

export const timeZoneChoices = (current: string): Choice[] =>
  [...new Set([current, 'UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone) => [zone, zone]);
