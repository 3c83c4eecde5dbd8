import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Operator } from '../../core/roles.ts';
import type { Api } from '../shared/api.ts';
import { LanguageSwitch } from '../shared/language.tsx';
import { Link, Router, usePath } from '../shared/router.tsx';
import { useNavigation } from './load.ts';
import { timeZone } from './local-time.ts';
import { pagesFor } from './pages.tsx';
import { Brand, Icon } from './parts/icons.tsx';
import { PageHead } from './parts/page.tsx';
import { REST_MS, type Session, SessionContext } from './session.ts';
import { useText } from './text/text.ts';

/** Long enough to read two sentences. */
const TOAST_MS = 7000;

type Props = { operator: Operator; api: Api; onSignOut: () => void };

export function Shell({ operator, api, onSignOut }: Props): VNode {
  const t = useText();
  const path = usePath();
  const [toast, setToast] = useState<{ text: string; tone: string }>();
  const [menuOpen, setMenuOpen] = useState(false);
  const { menu, routes } = useMemo(() => pagesFor(operator.role), [operator]);
  const [restedAfter, setRestedAfter] = useState(toast);
  const isResting = toast !== undefined && toast !== restedAfter;
  const session = useMemo(
    (): Session => ({
      operator,
      api,
      isResting,
      announce: (text, tone = 'good') => setToast({ text, tone }),
    }),
    [operator, api, isResting],
  );

  useEffect(() => {
    const timers = [
      setTimeout(() => setRestedAfter(toast), REST_MS),
      setTimeout(() => setToast(undefined), TOAST_MS),
    ];
    return () => timers.forEach(clearTimeout);
  }, [toast]);
  useNavigation(() => setMenuOpen(false));

  const current = menu.find((section) => path.startsWith(`/admin/${section}`)) ?? menu[0];
  return (
    <SessionContext.Provider value={session}>
      <div class="shell">
        <header class={menuOpen ? 'side open' : 'side'}>
          <div class="spread">
            <Brand />
            <button
              type="button"
              class="button small menu-button"
              aria-expanded={menuOpen}
              onClick={() => setMenuOpen(!menuOpen)}
            >
              {t.shell.menu}
            </button>
          </div>
          <nav aria-label={t.shell.menu}>
            {menu.map((section) => (
              <Link key={section} href={`/admin/${section}`} current={section === current}>
                <Icon name={section} />
                {t.nav[section]}
              </Link>
            ))}
          </nav>
          <div class="account">
            <p>
              <strong>{operator.name}</strong> <span class="badge">{t.roles[operator.role]}</span>
            </p>
            <p class="hint">{t.shell.timesIn(timeZone())}</p>
            <div class="spread">
              <button type="button" class="button small" onClick={onSignOut}>
                {t.shell.signOut}
              </button>
              <LanguageSwitch />
            </div>
          </div>
        </header>
        <main tabIndex={-1}>
          <Router
            routes={routes}
            fallback={<PageHead title={t.shell.noPage} about={t.shell.noPageAbout} />}
          />
          <div class="toast" role="status">
            {toast && <p class={`notice ${toast.tone}`}>{toast.text}</p>}
          </div>
        </main>
      </div>
    </SessionContext.Provider>
  );
}
