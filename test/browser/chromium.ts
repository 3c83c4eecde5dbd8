import axe from 'axe-core';
import { expect } from 'chai';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { launchChromium } from '../../bench/chromium.ts';

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const SMALL_PHONE = { ...PHONE, viewport: { width: 360, height: 640 } };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

/** Generous, because every wait is for a condition and ends as soon as that holds. */
const PATIENCE_MS = 20_000;

type FailedLoad = { address: RegExp; cause: number | string };

/**
 * Gives the enclosing `describe` a browser. Each page is a device of its own and is closed after its test,
 * which fails if any page logged an error or threw one.
 */
export function useChromium() {
  let browser: Browser;
  let errors: { text: string; url: string }[] = [];
  let expected: FailedLoad[] = [];

  before(async function () {
    this.timeout(60_000);
    browser = await launchChromium();
  });
  after(() => browser?.close());

  afterEach('no page reported an error', async function () {
    const isExpected = ({ text, url }) =>
      text.startsWith('Failed to load resource') &&
      expected.some(({ address, cause }) => address.test(url) && text.includes(String(cause)));
    const unexpected = errors
      .filter((error) => !isExpected(error))
      .map(({ text, url }) => `${text} (${url})`);
    await Promise.all(browser.contexts().map((context) => context.close()));
    errors = [];
    expected = [];
    // Thrown from a hook, this would skip the tests that follow.
    if (unexpected.length > 0) this.test.error(new Error(`The browser reported:\n${unexpected.join('\n')}`));
  });

  return {
    async newPage(options: BrowserContextOptions = DESKTOP): Promise<Page> {
      const context = await browser.newContext({ locale: 'en-US', reducedMotion: 'reduce', ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      context.on('weberror', (error) => errors.push({ text: String(error.error().stack), url: 'uncaught' }));
      context.on('console', (message) => {
        if (message.type() === 'error') errors.push({ text: message.text(), url: message.location().url });
      });
      return context.newPage();
    },

    /** Chromium logs each refused or broken request. This test may cause these: a status, or a `net::` error. */
    allowFailedLoad(address: RegExp, cause: number | string) {
      expected.push({ address, cause });
    },
  };
}

/** Waits until the text is visible. */
export async function see(within: Page | Locator, text: string | RegExp) {
  await within.getByText(text).filter({ visible: true }).first().waitFor();
}

/** Fails on any finding of axe, and on a page that scrolls sideways. */
export async function expectAccessible(page: Page) {
  // Evaluated rather than added as a script, which the content security policy would refuse.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ preload: false })');
  const findings = violations.flatMap(({ id, impact, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${impact} ${id}: ${html} ${failureSummary}`),
  );
  expect(findings, findings.join('\n')).to.deep.equal([]);
  const width = await page.evaluate<number>('document.documentElement.scrollWidth');
  expect(width, 'width of the page').to.be.at.most(page.viewportSize()?.width ?? 0);
}
