import { render } from 'preact';
import '../shared/base.css';
import { LanguageProvider, LanguageSwitch } from '../shared/language.tsx';

render(
  <LanguageProvider>
    <LanguageSwitch />
  </LanguageProvider>,
  document.getElementById('app') as HTMLElement,
);
