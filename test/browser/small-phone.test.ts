import { expect } from 'chai';
import { eventually } from '../support/eventually.ts';
import { DESKTOP, see, SMALL_PHONE } from './chromium.ts';
import { button, link, useStorefront } from './storefront.ts';

const LONG = 'Professional Noise-Cancelling Headphones, Anniversary Edition with Interchangeable Cushions';

/** Nothing covers its top or its bottom, and nobody has scrolled to it. */
const inView = (locator) =>
  eventually(() =>
    locator.evaluate((element) => {
      const { left, width, top, bottom } = element.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) =>
        element.contains(document.elementFromPoint(left + width / 2, y)),
      );
    }),
  );

const brokenWords = (page) =>
  page.locator('h1, h2, h3').evaluateAll((headings) =>
    headings.flatMap((heading) => {
      const text = (heading.firstElementChild ?? heading).firstChild;
      return [...text.data.matchAll(/\w+/g)].flatMap(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1 ? word : [];
      });
    }),
  );

describe('fingers and small screens', () => {
  const front = useStorefront();

  it('keep the next step and its answer in view, and words whole', async () => {
    const sizes = [];
    for (const size of ['S', 'M', 'L', 'XL', 'XXL'])
      sizes.push(
        await front.stack.createSale({
          title: `${LONG} · ${size}`,
          groupId: 'long',
          stock: 1,
          maxPerBuyer: 2,
        }),
      );
    const page = await front.visit(`/sales/${sizes[0].id}`, 'buyer-1', SMALL_PHONE);
    front.allowFailedLoad(/\/buy\//, 409);
    await inView(button(page, 'Buy now'));
    await page.getByLabel('Quantity').selectOption('2');
    await page.evaluate('scrollTo(0, 0)');
    await button(page, 'Buy now').dispatchEvent('click');
    await inView(page.getByText('Choose a smaller quantity.'));
    await page.getByLabel('Quantity').selectOption('1');
    await page.evaluate('scrollTo(0, 0)');
    await button(page, 'Buy now').dispatchEvent('click');
    await inView(link(page, /^Pay /));
    await inView(page.getByText('You got it!'));
    expect(await brokenWords(page)).to.eql([]);

    await link(page, 'Orders').click();
    await see(page, LONG);
    await inView(link(page, /^Pay /));
    expect(await brokenWords(page)).to.eql([]);
    await link(page, 'Sales').click();
    await see(page, '5 options');
    expect(await brokenWords(page)).to.eql([]);
    for (const control of await page.locator('.masthead :is(a, button)').all()) {
      const { width, height } = await control.boundingBox();
      expect(Math.min(width, height), await control.textContent()).to.be.at.least(44);
    }
  });

  it('do not let a double click or tap undo itself', async () => {
    await front.stack.buyer('buyer-2').buy((await front.stack.createSale()).id);
    for (const device of [DESKTOP, SMALL_PHONE]) {
      const page = await front.go(await front.newPage(device), '/orders', 'buyer-2');
      await see(page, 'Teapot');
      const box = await button(page, 'Cancel order').boundingBox();
      const at = { x: box.x + 30, y: box.y + box.height / 2 };
      // With their own times, so that a slow machine cannot pull the two apart.
      const devtools = await page.context().newCDPSession(page);
      const start = Date.now() / 1000;
      for (const clickCount of [1, 2]) {
        const timestamp = start + clickCount / 10;
        const strokes = [
          ['mousePressed', 'touchStart', [at]],
          ['mouseReleased', 'touchEnd', []],
        ];
        // Sent together, or a slow machine would make a long press of them.
        await Promise.all(
          strokes.map(([mouse, touch, touchPoints]) =>
            device === DESKTOP
              ? devtools.send('Input.dispatchMouseEvent', {
                  type: mouse,
                  ...at,
                  button: 'left',
                  clickCount,
                  timestamp,
                })
              : devtools.send('Input.dispatchTouchEvent', { type: touch, touchPoints, timestamp }),
          ),
        );
        const keep = await button(page, 'Keep it').boundingBox();
        // The question has pushed the buttons down, so the page is moved to put the opposite under the finger.
        await page
          .locator('main')
          .evaluate((main, by) => (main.style.marginTop ||= `${by}px`), box.y - keep.y);
      }
      await page.evaluate('new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100)))');
      expect(await button(page, 'Yes, cancel').count()).to.equal(1);
    }
  });

  it("never sell one product under another's heading", async () => {
    const shirts = { groupId: 'shirts', payWithinSeconds: null };
    const blue = await front.stack.createSale({ ...shirts, title: 'Blue T-shirt' });
    await front.stack.createSale({ ...shirts, title: 'Red T-shirt' });
    const page = await front.visit(`/sales/${blue.id}`, 'buyer-3');
    await page.getByRole('radio', { name: 'Red T-shirt' }).check();
    await page.getByRole('heading', { level: 1, name: 'Red T-shirt' }).waitFor();
  });
});
