// What a buyer page's HTML says of the shop, so that no script has to run before it looks like the shop's own.
import type { Brand } from '../core/api/site.ts';
import type { Preview } from '../engine/storefront/previews.ts';

/** Messengers show about two lines of it. */
const DESCRIPTION_LENGTH = 200;

type Dress = {
  brand: Brand;
  /** The stylesheet of its accent, if it has one. */
  css: string;
  preview: Preview | undefined;
  inFull: (address: string) => string;
};

const escaped = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function previewTags({ brand, preview, inFull }: Dress): string[] {
  const picture = preview?.imageUrl ?? brand.logoUrl;
  const properties = {
    type: 'website',
    site_name: brand.name,
    title: preview?.title ?? brand.name,
    description: preview?.description?.slice(0, DESCRIPTION_LENGTH).toWellFormed(),
    image: picture && inFull(picture),
  };
  return [
    ...Object.entries(properties).flatMap(([name, content]) =>
      content ? `<meta property="og:${name}" content="${escaped(content)}">` : [],
    ),
    `<meta name="twitter:card" content="${preview?.imageUrl ? 'summary_large_image' : 'summary'}">`,
  ];
}

/** Replacements are functions here, since in a text `$&` would have a meaning. */
export function dressed(page: string, dress: Dress): string {
  const { brand, css, preview } = dress;
  const title = preview ? `${preview.title} · ${brand.name}` : brand.name;
  const tags = [
    ...previewTags(dress),
    ...(css ? [`<style>${css}</style>`] : []),
    `<script type="application/json" id="brand">${JSON.stringify(brand).replaceAll('<', '\\u003c')}</script>`,
  ];
  return page
    .replace(/<title>.*?<\/title>/, () => `<title>${escaped(title)}</title>`)
    .replace(/(?<=<link rel="icon" href=")[^"]*/, (ours) => (brand.logoUrl ? escaped(brand.logoUrl) : ours))
    .replace('</head>', () => `${tags.join('\n')}\n</head>`);
}
