import type { ComponentChildren, VNode } from 'preact';

type Props = {
  class?: string;
  disabled?: boolean;
  busy?: boolean;
  onClick?: () => unknown;
  /** Hears of a tap while the button cannot be pressed. */
  onIgnored?: () => void;
  children: ComponentChildren;
};

/** A button that keeps the focus while it cannot be pressed, so that a keyboard can wait on it for the start. */
export function Action({
  class: look = 'button primary large',
  disabled,
  busy,
  onClick,
  onIgnored,
  children,
}: Props): VNode {
  const inert = Boolean(disabled || busy);
  return (
    <button type="button" class={look} aria-disabled={inert} onClick={inert ? onIgnored : onClick}>
      {busy && <span class="spinner" />}
      {children}
    </button>
  );
}
