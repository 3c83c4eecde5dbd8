import 'uplot/dist/uPlot.min.css';
import '../shared/base.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/tables.css';
import './styles/forms.css';
import './styles/live.css';
import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Refusal } from '../../core/refusal.ts';
import type { Operator } from '../../core/roles.ts';
import { Api } from '../shared/api.ts';
import { LanguageProvider } from '../shared/language.tsx';
import { ignoreSecondClicks } from '../shared/single-click.ts';
import { forgetDrafts } from './drafts.ts';
import { recallKey, rememberKey } from './session.ts';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

type State = { operator: Operator; api: Api } | { refusal?: Refusal } | 'resuming';

function Console(): VNode | null {
  const [state, setState] = useState<State>(() => (recallKey() ? 'resuming' : {}));

  function signOut(refusal?: Refusal): void {
    rememberKey(undefined);
    setState({ refusal });
  }

  async function signIn(key: string): Promise<void> {
    // Such a key is wrong for sure, and a header could not carry it.
    if (/[^ -~]/.test(key)) return signOut(new Refusal('unauthenticated'));
    const api = new Api(key, () => signOut(new Refusal('unauthenticated')));
    const operator = await api.get<Operator>('/api/admin/me');
    if (operator instanceof Refusal) return setState({ refusal: operator });
    rememberKey(key);
    setState({ operator, api });
  }

  useEffect(() => {
    const key = recallKey();
    if (key) void signIn(key);
  }, []);

  if (state === 'resuming') return null;
  // A key that merely lapses leaves the drafts, for its operator to sign in again.
  if ('operator' in state) return <Shell {...state} onSignOut={() => (forgetDrafts(), signOut())} />;
  return <SignIn refusal={state.refusal} onSubmit={signIn} />;
}

ignoreSecondClicks();
render(
  <LanguageProvider>
    <Console />
  </LanguageProvider>,
  document.getElementById('app') ?? document.body,
);
