// WebKitGTK through its WebDriver: Playwright drives only a build of its own, which Debian does not have.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { Daemon } from '../../scripts/services/daemon.ts';
import { freePort } from '../../scripts/services/ports.ts';
import { clientOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';

const PATIENCE = { withinMs: 30_000 };

/** Runs in the page. Gives the first match that can be seen and used. */
const FIND = `
  const [selector, pattern] = arguments;
  const nameOf = (element) => (element.ariaLabel ?? element.innerText).trim();
  return [...document.querySelectorAll(selector)].find((element) =>
    element.getClientRects().length > 0 && !element.disabled && element.ariaDisabled !== 'true' &&
    new RegExp(pattern).test(nameOf(element))) ?? null;`;

/** Gives the enclosing `describe` one window of WebKit, on a screen of its own. */
export function useWebKit() {
  let folder;
  let driver;
  let session;
  const daemons = [];

  async function start(spec) {
    const daemon = new Daemon({ folder, ...spec });
    daemons.unshift(daemon);
    await daemon.start();
  }

  async function command(method, path, body?) {
    const { status, body: answer } = await driver.call(method, path, body);
    if (status !== 200) throw new Error(`WebKit refused ${path}: ${JSON.stringify(answer)}`);
    return answer.value;
  }
  const inSession = (path, body = {}) => command('POST', `/session/${session}/${path}`, body);
  const run = (script, ...args) => inSession('execute/sync', { script, args });

  before(async function () {
    this.timeout(240_000);
    folder = mkdtempSync(join(tmpdir(), 'seckill-webkit-'));
    // Xvfb takes the first display that is free, and writes its number once it serves.
    const displayFile = join(folder, 'display');
    const display = () => (existsSync(displayFile) ? readFileSync(displayFile, 'utf8').trim() : '');
    await start({
      name: 'xvfb',
      port: 0,
      command: ['sh', '-c', 'exec Xvfb -displayfd 4 -nolisten tcp -screen 0 1280x1024x24 4>display'],
      probe: async () => expect(display()).to.match(/^\d+$/),
    });

    const port = await freePort();
    driver = clientOf(`http://127.0.0.1:${port}`);
    await start({
      name: 'webkit',
      port,
      command: ['WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`],
      env: {
        PATH: process.env.PATH,
        HOME: folder,
        DISPLAY: `:${display()}`,
        LANG: 'C.UTF-8',
        LANGUAGE: 'en_US',
        // There is no graphics card, and no desktop to talk to.
        WEBKIT_DISABLE_COMPOSITING_MODE: '1',
        DBUS_SESSION_BUS_ADDRESS: 'disabled:',
        NO_AT_BRIDGE: '1',
      },
      probe: () => command('GET', '/status'),
    });
    session = (await command('POST', '/session', { capabilities: {} })).sessionId;
  });

  after(async function () {
    this.timeout(120_000);
    for (const daemon of daemons) await daemon.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  /** A page may redraw an element between its finding and its use, so the two are tried again together. */
  async function withElement(selector, pattern, use = async (_element) => {}) {
    async function attempt() {
      const found = await run(FIND, selector, pattern.source);
      if (!found)
        throw new Error(`No ${selector} says ${pattern} in:\n${await run('return document.body.innerText')}`);
      await use(Object.values(found)[0]);
    }
    await eventually(attempt, PATIENCE);
  }

  return {
    run,
    go: (url) => inSession('url', { url }),
    back: () => inSession('back'),
    see: (pattern) => withElement('main', pattern),
    press: (name) =>
      withElement('main :is(a, button)', name, (element) => inSession(`element/${element}/click`)),
    type: (selector, text) =>
      withElement(selector, /^/, async (element) => {
        await inSession(`element/${element}/clear`);
        await inSession(`element/${element}/value`, { text });
      }),
  };
}
