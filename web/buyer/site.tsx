import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useEffect, useMemo, useState } from 'preact/hooks';
import type { SiteConfig } from '../../core/api/operations.ts';
import { Api } from '../shared/api.ts';
import type { ServerClock } from '../shared/clock.ts';
import { useLanguage } from '../shared/language.tsx';
import { OwnStore } from './own/store.ts';
import { usePolling, useResource } from './resource.ts';
import {
  atShop,
  type Buyer,
  buyerOf,
  isBackFromSignIn,
  signInAddress,
  storeBuyer,
  storedBuyer,
  takeArrival,
} from './session.ts';
import { Stream } from './stream.ts';

type Session = {
  buyer: Buyer | undefined;
  /** Whether the buyer was signed out by the token, not by choice. */
  lapsed: boolean;
  /** A token from a link that this browser did not ask for. It signs nobody in until the visitor agrees. */
  offeredToken?: string;
};

/** What every page needs. */
export type Site = Session & {
  /** Calls as the buyer. */
  api: Api;
  /** Calls without a token, which a CDN may answer. */
  publicApi: Api;
  clock: ServerClock;
  stream: Stream;
  own: OwnStore;
  config: SiteConfig | undefined;
  /** The shop's sign-in, which leads back to the page that is shown. Undefined if it has none. */
  signInUrl: () => string | undefined;
  signIn: (buyer: Buyer) => void;
  signOut: () => void;
  declineOffer: () => void;
};

/** A shop's own page, with the widget in it. It may name the buyer by a `token`, or nobody by an empty one. */
type Host = { token: string | null };

function withArrival(session: Session, host?: Host): Session {
  // Anything else in a host's address is the host's own.
  const arrival = !host || isBackFromSignIn() ? takeArrival() : undefined;
  if (!arrival || typeof host?.token === 'string') return session;
  const buyer = arrival.startedHere && buyerOf(arrival.token);
  if (!buyer) return { ...session, offeredToken: arrival.token };
  storeBuyer(buyer);
  return { buyer, lapsed: false };
}

export const SiteContext = createContext<Site | undefined>(undefined);
export const useSite = (): Site => useContext(SiteContext) as Site;

type Props = { clock: ServerClock; host?: Host; children: ComponentChildren };

export function SiteProvider({ clock, host, children }: Props): VNode {
  const given = host?.token ?? undefined;
  const knownBuyer = (): Buyer | undefined => (given === undefined ? storedBuyer() : buyerOf(given));
  const [session, setSession] = useState(() => withArrival({ buyer: knownBuyer(), lapsed: false }, host));
  const { buyer } = session;
  const { language } = useLanguage();
  const publicApi = useMemo(() => new Api(), []);

  const config = useResource(() => publicApi.get<SiteConfig>('/api/config')).data;

  function endSession(lapsed: boolean): void {
    storeBuyer(undefined);
    setSession((current) => ({ ...current, buyer: undefined, lapsed }));
  }
  function signIn(next: Buyer): void {
    storeBuyer(next);
    setSession({ buyer: next, lapsed: false });
  }
  function signOut(): void {
    endSession(false);
    if (config?.logoutUrl) location.assign(atShop(config.logoutUrl, location.href, language));
  }
  const api = useMemo(() => new Api(buyer?.token, () => endSession(true)), [buyer?.token]);

  const stream = useMemo(() => new Stream(api), [api]);
  const own = useMemo(() => new OwnStore(api, buyer?.id ?? ''), [api]);
  useEffect(() => own.open(), [own]);

  // Better to learn of it during the countdown than from the tap that mattered.
  usePolling(() => {
    if (buyer && buyer.expiresAt <= clock.now()) endSession(true);
  }, 1000);

  useEffect(() => {
    // Another tab signed in or out, or changed the nonce that the sign-in links must carry.
    const followTabs = (): void => {
      const stored = knownBuyer();
      setSession((current) => ({ ...current, buyer: stored, lapsed: current.lapsed && !stored }));
    };
    const followAddress = (): void => setSession((current) => withArrival(current, host));
    if (given === undefined) addEventListener('storage', followTabs);
    else followTabs();
    addEventListener('hashchange', followAddress);
    return () => {
      removeEventListener('storage', followTabs);
      removeEventListener('hashchange', followAddress);
    };
  }, [given]);

  const site: Site = {
    ...session,
    api,
    publicApi,
    clock,
    stream,
    own,
    config,
    signIn,
    signInUrl: () => (config?.loginUrl ? signInAddress(config.loginUrl, language) : undefined),
    signOut,
    declineOffer: () => setSession((current) => ({ ...current, offeredToken: undefined })),
  };
  return <SiteContext.Provider value={site}>{children}</SiteContext.Provider>;
}
