import { messagesHook } from '../../shared/language.tsx';
import { en } from './en.ts';
import { zh } from './zh.ts';

export type Text = typeof en;

export const useText = messagesHook<Text>({ en, zh });

/** For names that come from the server, which may know more of them than this page. */
export const labelOf = (labels: Record<string, string>, name: string): string =>
  (Object.hasOwn(labels, name) && labels[name]) || name;

export const stateChoices = (t: Text, states: (keyof Text['states'])[]): [string, string][] => [
  ['', t.common.all],
  ...states.map((state): [string, string] => [state, t.states[state]]),
];
