import { messagesHook } from '../../shared/language.tsx';
import { en } from './en.ts';
import { zh } from './zh.ts';

export const useText = messagesHook({ en, zh });
