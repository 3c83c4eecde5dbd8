import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { accentTokens } from '../../../core/accent.ts';
import { type Brand, BrandInput } from '../../../core/api/site.ts';
import { useText } from '../text/text.ts';

export const LINKS = ['homeUrl', 'termsUrl', 'privacyUrl'] as const;

/** --brand in web/shared/tokens.css. */
const OWN_ACCENT = '#d3222a';
/** So that the logo is not fetched from each beginning of its address. */
const TYPING_PAUSE_MS = 600;

/** The head and the button of a buyer page, in light and in dark. What is not valid yet is left out. */
export function BrandPreview({ brand }: { brand: Brand }): VNode {
  const t = useText();
  const valid = (name: 'logoUrl' | 'accentColor'): string | undefined =>
    BrandInput.shape[name].safeParse(brand[name]?.trim()).data ?? undefined;
  const wantedLogo = valid('logoUrl');
  const [logo, setLogo] = useState(wantedLogo);
  const [brokenLogo, setBrokenLogo] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setLogo(wantedLogo), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [wantedLogo]);

  const tokens = accentTokens(valid('accentColor') ?? OWN_ACCENT);
  return (
    <>
      <div class="panels brand-previews">
        {(['light', 'dark'] as const).map((theme) => (
          <figure key={theme} class={`card panel ${theme}`} style={tokens[theme]} aria-label={t.brand[theme]}>
            <p class="brand">
              {logo && logo !== brokenLogo && <img src={logo} alt="" onError={() => setBrokenLogo(logo)} />}
              {brand.name}
            </p>
            <div class="spread">
              <span class="badge bad">{t.states.open}</span>
              <span class="button primary">{t.brand.buy}</span>
            </div>
            <p class="actions">
              {LINKS.filter((name) => brand[name]).map((name) => (
                <u key={name}>{t.brand.links[name]}</u>
              ))}
            </p>
          </figure>
        ))}
      </div>
      {logo && logo === brokenLogo && <p class="notice warn">{t.brand.brokenLogo}</p>}
    </>
  );
}
