import { messagesHook } from '../../shared/language.tsx';
import { catalogues } from './catalogues.ts';

export const useText = messagesHook(catalogues);
