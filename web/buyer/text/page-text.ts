// All the buyer's words. Those that are added here stay out of the widget, which has to be small.
import { messagesHook } from '../../shared/language.tsx';
import { catalogues } from './catalogues.ts';
import { drawCheckText } from './draw-check.ts';
import { envelopesText } from './envelopes.ts';
import { pagesText } from './pages.ts';

export const pageCatalogues = {
  en: { ...catalogues.en, ...drawCheckText.en, ...envelopesText.en, ...pagesText.en },
  zh: { ...catalogues.zh, ...drawCheckText.zh, ...envelopesText.zh, ...pagesText.zh },
};

export const usePageText = messagesHook(pageCatalogues);
