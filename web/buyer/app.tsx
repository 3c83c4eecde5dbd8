import type { VNode } from 'preact';
import { LanguageSwitch } from '../shared/language.tsx';
import { Link, Router, type Routes, usePath } from '../shared/router.tsx';
import { LinkedCode } from './access/linked-code.tsx';
import { CampaignPage } from './envelopes/campaign-page.tsx';
import { EnvelopePage } from './envelopes/envelope-page.tsx';
import { EnvelopesPage } from './envelopes/envelopes-page.tsx';
import { OrdersPage } from './orders/orders-page.tsx';
import { OutOfSight } from './own/out-of-sight.tsx';
import { BrandLinks, BrandMark } from './parts/brand.tsx';
import { Icon } from './parts/icon.tsx';
import { OfferedSignIn } from './parts/offered-sign-in.tsx';
import { NotFound } from './parts/placeholder.tsx';
import { SalePage } from './sales/sale-page.tsx';
import { SalesPage } from './sales/sales-page.tsx';
import { useSite } from './site.tsx';
import { usePageText } from './text/page-text.ts';

const ROUTES: Routes = {
  '/': () => <SalesPage />,
  '/sales/:id': (id) => <SalePage id={id} />,
  '/orders': () => <OrdersPage />,
  '/envelopes': () => <EnvelopesPage />,
  '/envelopes/:id': (id) => <EnvelopePage id={id} />,
  '/campaigns/:id': (id) => <CampaignPage id={id} />,
};

const TABS = [
  { name: 'sales', href: '/', icon: 'bolt', covers: /^\/(sales|$)/ },
  { name: 'orders', href: '/orders', icon: 'bag', covers: /^\/orders/ },
  { name: 'envelopes', href: '/envelopes', icon: 'envelope', covers: /^\/(envelopes|campaigns)/ },
] as const;

function Account(): VNode | null {
  const { buyer, config, signInUrl, signOut } = useSite();
  const text = usePageText();
  if (buyer) {
    return (
      <>
        <bdi class="buyer-name">{buyer.name}</bdi>
        <button type="button" class="button quiet small" onClick={signOut}>
          {text.signOut}
        </button>
      </>
    );
  }
  if (!config?.loginUrl) return null;
  return (
    <a class="button small" href={signInUrl()}>
      {text.signIn}
    </a>
  );
}

export function App(): VNode {
  const { buyer, offeredToken } = useSite();
  const text = usePageText();
  const path = usePath();
  return (
    <>
      <header class="masthead">
        <BrandMark />
        <nav class="tabs">
          {TABS.map(({ name, href, icon, covers }) => (
            <Link key={name} href={href} current={covers.test(path)}>
              <Icon name={icon} />
              {text.tabs[name]}
            </Link>
          ))}
        </nav>
        <div class="account">
          <Account />
          <LanguageSwitch />
        </div>
      </header>
      {/* The key leaves nothing of one buyer on the page for the next. */}
      <main tabIndex={-1} key={buyer?.id}>
        <OutOfSight />
        {offeredToken ? (
          <OfferedSignIn key={offeredToken} token={offeredToken} />
        ) : (
          <>
            <LinkedCode key={path} />
            <Router routes={ROUTES} fallback={<NotFound />} />
          </>
        )}
      </main>
      <BrandLinks />
    </>
  );
}
