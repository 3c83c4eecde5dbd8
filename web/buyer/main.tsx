import { render } from 'preact';
import { ServerClock } from '../shared/clock.ts';
import { LanguageProvider } from '../shared/language.tsx';
import { ignoreSecondClicks } from '../shared/single-click.ts';
import { App } from './app.tsx';
import { sleep } from './retry.ts';
import { askAhead } from './sales/load-slots.ts';
import { SiteProvider } from './site.tsx';
import './styles.css';

ignoreSecondClicks();
if (location.pathname === '/') void askAhead();

const clock = new ServerClock();
// The first countdown should be right, but a slow answer must not leave the page blank.
await Promise.race([clock.start(), sleep(1500)]);

render(
  <LanguageProvider>
    <SiteProvider clock={clock}>
      <App />
    </SiteProvider>
  </LanguageProvider>,
  document.getElementById('app') as HTMLElement,
);
