import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { pageBrand } from './brand.ts';

/** Pages by address. A pattern may hold one `:id`; the first that matches wins. */
export type Routes = Record<string, (id: string) => ComponentChildren>;

export function navigate(address: string): void {
  history.pushState(null, '', address);
  dispatchEvent(new PopStateEvent('popstate'));
  scrollTo(0, 0);
  // As after a page load, a screen reader starts at the new content.
  document.querySelector('main')?.focus({ preventScroll: true });
}

/** The current path, without a trailing slash. */
export function usePath(): string {
  const [, setAddress] = useState(location.href);
  useLayoutEffect(() => {
    const update = (): void => setAddress(location.href);
    addEventListener('popstate', update);
    return () => removeEventListener('popstate', update);
  }, []);
  return location.pathname.replace(/(.)\/$/, '$1');
}

export function Router({ routes, fallback }: { routes: Routes; fallback: ComponentChildren }): VNode {
  const path = usePath();
  for (const [pattern, page] of Object.entries(routes)) {
    const match = new RegExp(`^${pattern.replace(':id', '([\\w-]+)')}$`).exec(path);
    // The key gives each address a page of its own, with no state left from the last.
    if (match) return <Fragment key={path}>{page(match[1] ?? '')}</Fragment>;
  }
  return <>{fallback}</>;
}

type LinkProps = { href: string; class?: string; current?: boolean; children: ComponentChildren };

/** A link within the app. Modified clicks, such as for a new tab, are left to the browser. */
export function Link({ href, current, ...rest }: LinkProps): VNode {
  function follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  }
  return <a href={href} aria-current={current ? 'page' : undefined} onClick={follow} {...rest} />;
}

export function useTitle(title: string | undefined): void {
  useLayoutEffect(() => {
    const { name } = pageBrand();
    document.title = title ? `${title} · ${name}` : name;
  }, [title]);
}
