// <seckill-sale>: a sale inside a shop's own page.
import { render, type VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { accentCss } from '../../core/accent.ts';
import { type Site, SiteContext, SiteProvider, useSite } from '../buyer/site.tsx';
import { callServerAt } from '../shared/api.ts';
import { ServerClock } from '../shared/clock.ts';
import { LanguageOf } from '../shared/language.tsx';
import { ignoreSecondClicks } from '../shared/single-click.ts';
import { Widget } from './widget.tsx';

/** widget.css, put in by the build. */
declare const STYLES: string;

const TAG = 'seckill-sale';

const elements = new Set<SaleElement>();
const clock = new ServerClock();
let clockIsSet: Promise<void> | undefined;

const languageOf = (element: Element | undefined): string =>
  element?.closest('[lang]')?.getAttribute('lang') ?? '';

class SaleElement extends HTMLElement {
  static observedAttributes = ['sale', 'sku', 'token', 'lang'];
  readonly #root = this.attachShadow({ mode: 'open' });
  readonly #content = this.#root.appendChild(document.createElement('div'));
  #styles = '';

  constructor() {
    super();
    ignoreSecondClicks(this.#content);
  }

  connectedCallback(): void {
    elements.add(this);
    update();
  }

  disconnectedCallback(): void {
    elements.delete(this);
    render(null, this.#content);
    update();
  }

  attributeChangedCallback(): void {
    if (elements.has(this)) update();
  }

  show(site: Site, hostSignsIn: boolean): void {
    // Until then the shop's colour is not known.
    if (!site.config) return;
    const { accentColor } = site.config.brand;
    this.#style(STYLES + (accentColor ? accentCss(accentColor, '.widget') : ''));
    const [saleId, sku] = [this.getAttribute('sale'), this.getAttribute('sku')];
    const tell = (name: string, detail?: object): boolean =>
      this.dispatchEvent(new CustomEvent(`seckill:${name}`, { detail, bubbles: true }));
    render(
      <SiteContext.Provider value={site}>
        <LanguageOf tag={languageOf(this)}>
          <Widget key={`${saleId} ${sku}`} {...{ saleId, sku, hostSignsIn, tell }} />
        </LanguageOf>
      </SiteContext.Provider>,
      this.#content,
    );
  }

  /** A constructed sheet needs no leave from the host's content security policy. Safari has them from 16.4. */
  #style(styles: string): void {
    if (styles === this.#styles) return;
    this.#styles = styles;
    if ('replaceSync' in CSSStyleSheet.prototype) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(styles);
      this.#root.adoptedStyleSheets = [sheet];
    } else this.#root.append(Object.assign(document.createElement('style'), { textContent: styles }));
  }
}

function Elements({ hostSignsIn }: { hostSignsIn: boolean }): null {
  const site = useSite();
  useLayoutEffect(() => {
    for (const element of elements) element.show(site, hostSignsIn);
  });
  return null;
}

/** All of a page's elements share one buyer and one stream, since a browser allows a site only six connections. */
function Shared(): VNode | null {
  const all = [...elements];
  const token = all.find((element) => element.hasAttribute('token'))?.getAttribute('token') ?? null;
  if (all.length === 0) return null;
  return (
    <LanguageOf tag={languageOf(all[0])}>
      <SiteProvider clock={clock} host={{ token }}>
        <Elements hostSignsIn={token !== null} />
      </SiteProvider>
    </LanguageOf>
  );
}

const unseen = document.createElement('div');

function update(): void {
  clockIsSet ??= clock.start();
  void clockIsSet.then(() => render(<Shared />, unseen));
}

// A page may paste the script once for each sale.
if (!customElements.get(TAG)) {
  callServerAt(new URL((document.currentScript as HTMLScriptElement).src).origin);
  customElements.define(TAG, SaleElement);
}
