import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { pageBrand } from '../../shared/brand.ts';
import { Link } from '../../shared/router.tsx';
import { usePageText } from '../text/page-text.ts';
import { Icon } from './icon.tsx';

export function BrandMark(): VNode {
  const { name, logoUrl } = pageBrand();
  const [isBroken, setBroken] = useState(false);
  return (
    <Link class="brand" href="/">
      {logoUrl && !isBroken ? (
        <img src={logoUrl} alt="" onError={() => setBroken(true)} />
      ) : (
        <Icon name="bolt" />
      )}
      <bdi>{name}</bdi>
    </Link>
  );
}

export function BrandLinks(): VNode | null {
  const text = usePageText();
  const brand = pageBrand();
  const links = (['homeUrl', 'termsUrl', 'privacyUrl'] as const).filter((name) => brand[name]);
  if (links.length === 0) return null;
  return (
    <footer class="brand-links">
      {links.map((name) => (
        <a key={name} href={brand[name] as string}>
          {text.brandLinks[name]}
        </a>
      ))}
    </footer>
  );
}
