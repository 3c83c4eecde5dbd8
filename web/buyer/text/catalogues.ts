// The words of a sale's offer, which the pages and the widget share.
import { accessText } from './access.ts';
import { drawsText } from './draws.ts';
import { ordersText } from './orders.ts';
import { queueText } from './queue.ts';
import { refusalsText } from './refusals.ts';
import { salesText } from './sales.ts';
import { siteText } from './site.ts';

const en = {
  ...accessText.en,
  ...drawsText.en,
  ...ordersText.en,
  ...queueText.en,
  ...refusalsText.en,
  ...salesText.en,
  ...siteText.en,
};
const zh: Messages = {
  ...accessText.zh,
  ...drawsText.zh,
  ...ordersText.zh,
  ...queueText.zh,
  ...refusalsText.zh,
  ...salesText.zh,
  ...siteText.zh,
};

export type Messages = typeof en;

export const catalogues = { en, zh };
