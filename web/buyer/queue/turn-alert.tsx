import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Result } from '../../../core/api/claims.ts';
import { Action } from '../parts/action.tsx';
import { useText } from '../text/text.ts';

/** Whether it could be asked for. Some phones have the class only for service workers, and throw. */
function notify(title: string, options?: NotificationOptions): boolean {
  try {
    new Notification(title, options).addEventListener('click', () => focus());
    return true;
  } catch {
    return false;
  }
}

/** Trying shows nothing while there is no permission. */
function permission(): NotificationPermission {
  if (typeof Notification === 'undefined') return 'denied';
  return Notification.permission === 'default' && !notify('') ? 'denied' : Notification.permission;
}

/** Sends a notification, if they are allowed, when an entry or a place turns into an order. */
export function useTurnAlert({ status }: Result, title: string): void {
  const text = useText();
  const before = useRef(status);
  useEffect(() => {
    const hasCome = status === 'ordered' && (before.current === 'entered' || before.current === 'waiting');
    before.current = status;
    if (hasCome && permission() === 'granted')
      notify(text.yourTurn, { body: title, tag: title, requireInteraction: true });
  }, [status]);
}

export function NotifyMe(): VNode | null {
  const text = useText();
  const [state, setState] = useState(permission);
  if (state === 'denied') return null;
  if (state === 'granted') return <p class="hint">{text.willNotify}</p>;
  return (
    <Action class="button" onClick={async () => setState(await Notification.requestPermission())}>
      {text.notifyMe}
    </Action>
  );
}
