import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { type Area, may, type Operator } from '../../core/roles.ts';
import type { Api } from '../shared/api.ts';
import { recall, remember } from '../shared/storage.ts';

export type Session = {
  operator: Operator;
  api: Api;
  /** Shows the outcome of an action for a moment, and has a screen reader say it. */
  announce: (text: string, tone?: 'good' | 'bad') => void;
  /** True just after an outcome. A click that comes so soon was meant for what the page showed before. */
  isResting: boolean;
};

/** Longer than the slowest double click. */
export const REST_MS = 1000;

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

// An operator's key ends with its tab, unlike a buyer's token.
export const recallKey = (): string | undefined => recall('operator', 'sessionStorage');
export const rememberKey = (key: string | undefined): void => remember('operator', key, 'sessionStorage');
