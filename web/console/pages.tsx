import type { VNode } from 'preact';
import { type Area, may, type Role } from '../../core/roles.ts';
import type { Routes } from '../shared/router.tsx';
import { AudienceList } from './buyers/audience-list.tsx';
import { AudiencePage } from './buyers/audience-page.tsx';
import { Blocks } from './buyers/blocks.tsx';
import { Entries } from './buyers/entries.tsx';
import { EditCampaign, NewCampaign } from './envelopes/campaign-form.tsx';
import { CampaignList } from './envelopes/campaign-list.tsx';
import { CampaignPage } from './envelopes/campaign-page.tsx';
import { NewEnvelope } from './envelopes/envelope-form.tsx';
import { EnvelopeList } from './envelopes/envelope-list.tsx';
import { EnvelopePage } from './envelopes/envelope-page.tsx';
import { Orders } from './money/orders.tsx';
import { Refunds } from './money/refunds.tsx';
import { Statement } from './money/statement.tsx';
import { EditSale, NewSale } from './sales/sale-form.tsx';
import { SaleList } from './sales/sale-list.tsx';
import { SalePage } from './sales/sale-page.tsx';
import { Upload } from './sales/upload.tsx';
import { AuditPage } from './system/audit.tsx';
import { BrandPage } from './system/brand.tsx';
import { History } from './system/history.tsx';
import { Webhooks } from './system/webhooks.tsx';
import type { Text } from './text/text.ts';

export type Section = keyof Text['nav'];

type Page = [address: string, action: 'read' | 'write', area: Area, show: (id: string) => VNode];

/** Each section of the menu with its pages. The first is the one that the menu opens. */
const sections: Record<Section, [Page, ...Page[]]> = {
  sales: [
    ['/admin/sales', 'read', 'sales', () => <SaleList />],
    ['/admin/sales/:id', 'read', 'sales', (id) => <SalePage id={id} />],
    ['/admin/sales/:id/edit', 'write', 'sales', (id) => <EditSale id={id} />],
    ['/admin/sales-new', 'write', 'sales', () => <NewSale />],
    ['/admin/sales-upload', 'write', 'sales', () => <Upload />],
  ],
  orders: [['/admin/orders', 'read', 'orders', () => <Orders />]],
  refunds: [['/admin/refunds', 'read', 'orders', () => <Refunds />]],
  statement: [['/admin/statement', 'read', 'orders', () => <Statement />]],
  entries: [['/admin/entries', 'read', 'orders', () => <Entries />]],
  audiences: [
    ['/admin/audiences', 'read', 'audiences', () => <AudienceList />],
    ['/admin/audiences/:id', 'read', 'audiences', (id) => <AudiencePage id={id} />],
    ['/admin/audiences/campaign::id', 'read', 'audiences', (id) => <AudiencePage id={`campaign:${id}`} />],
  ],
  blocks: [['/admin/blocks', 'read', 'orders', () => <Blocks />]],
  envelopes: [
    ['/admin/envelopes', 'read', 'envelopes', () => <EnvelopeList />],
    ['/admin/envelopes/:id', 'read', 'envelopes', (id) => <EnvelopePage id={id} />],
    ['/admin/envelopes-new', 'write', 'envelopes', () => <NewEnvelope />],
  ],
  campaigns: [
    ['/admin/campaigns', 'read', 'envelopes', () => <CampaignList />],
    ['/admin/campaigns/:id', 'read', 'envelopes', (id) => <CampaignPage id={id} />],
    ['/admin/campaigns/:id/edit', 'write', 'envelopes', (id) => <EditCampaign id={id} />],
    ['/admin/campaigns-new', 'write', 'envelopes', () => <NewCampaign />],
  ],
  brand: [['/admin/brand', 'read', 'sales', () => <BrandPage />]],
  webhooks: [['/admin/webhooks', 'read', 'system', () => <Webhooks />]],
  history: [['/admin/history', 'read', 'system', () => <History />]],
  audit: [['/admin/audit', 'read', 'system', () => <AuditPage />]],
};

/** The menu and the routes of what a role may do. `/admin` shows the first of them. */
export function pagesFor(role: Role): { menu: Section[]; routes: Routes } {
  const allowed = ([, action, area]: Page): boolean => may(role, action, area);
  const menu = (Object.keys(sections) as Section[]).filter((section) => allowed(sections[section][0]));
  const pages = Object.values(sections).flat().filter(allowed);
  const home = (id: string): VNode | undefined => pages[0]?.[3](id);
  return {
    menu,
    routes: { '/admin': home, ...Object.fromEntries(pages.map(([address, , , show]) => [address, show])) },
  };
}
