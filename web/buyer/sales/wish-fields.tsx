import type { VNode } from 'preact';
import { useText } from '../text/text.ts';

type Field<Value> = { value: Value; set: (value: Value) => void };

export function Quantity({ value, max, set }: Field<number> & { max: number }): VNode {
  const text = useText();
  return (
    <label class="quantity">
      {text.quantity}
      <select class="input" value={value} onChange={(event) => set(Number(event.currentTarget.value))}>
        {Array.from({ length: max }, (_, index) => (
          <option key={index} value={index + 1}>
            {index + 1}
          </option>
        ))}
      </select>
    </label>
  );
}

export function AcceptFewer({ value, set }: Field<boolean>): VNode {
  const text = useText();
  return (
    <label class="accept-fewer">
      <input type="checkbox" checked={value} onChange={(event) => set(event.currentTarget.checked)} />
      <span>
        {text.acceptFewer} <small>{value ? text.fewerTerms : text.allTerms}</small>
      </span>
    </label>
  );
}
