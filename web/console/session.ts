import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { type Area, may, type Operator } from '../../core/roles.ts';
import type { Api } from '../shared/api.ts';

export type Session = {
  operator: Operator;
  api: Api;
  /** Shows the outcome of an action for a moment, and has a screen reader say it. */
  announce: (text: string, tone?: 'good' | 'bad') => void;
};

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('Only signed-in pages have a session');
  return session;
}

export function useMay(): (action: 'read' | 'write', area: Area) => boolean {
  const { role } = useSession().operator;
  return (action, area) => may(role, action, area);
}

// An operator's key ends with its tab, unlike a buyer's token. A browser that blocks storage asks again on reload.
const KEY = 'seckill.operator';

export function recallKey(): string | undefined {
  try {
    return sessionStorage.getItem(KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

export function rememberKey(key: string | undefined): void {
  try {
    if (key) sessionStorage.setItem(KEY, key);
    else sessionStorage.removeItem(KEY);
  } catch {
    // See above.
  }
}
