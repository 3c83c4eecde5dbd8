import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useEffect, useMemo, useState } from 'preact/hooks';
import type { SiteConfig } from '../../core/api/operations.ts';
import { Api } from '../shared/api.ts';
import type { ServerClock } from '../shared/clock.ts';
import { usePolling, useResource } from './resource.ts';
import { type Buyer, currentBuyer, forgetBuyer } from './session.ts';
import { Stream } from './stream.ts';

/** What every page needs. */
export type Site = {
  /** Calls as the buyer. */
  api: Api;
  /** Calls without a token, which a CDN may answer. */
  publicApi: Api;
  clock: ServerClock;
  stream: Stream;
  config: SiteConfig | undefined;
  buyer: Buyer | undefined;
  /** Whether the buyer was signed out by the token, not by choice. */
  lapsed: boolean;
  signOut: () => void;
};

const SiteContext = createContext<Site | undefined>(undefined);
export const useSite = (): Site => useContext(SiteContext) as Site;

export function SiteProvider({
  clock,
  children,
}: {
  clock: ServerClock;
  children: ComponentChildren;
}): VNode {
  const [{ buyer, lapsed }, setSession] = useState(() => ({ buyer: currentBuyer(), lapsed: false }));
  const publicApi = useMemo(() => new Api(), []);
  const stream = useMemo(() => new Stream(), []);
  const config = useResource(() => publicApi.get<SiteConfig>('/api/config')).data;

  function endSession(lapsed: boolean): void {
    forgetBuyer();
    setSession({ buyer: undefined, lapsed });
  }
  const api = useMemo(() => new Api(buyer?.token, () => endSession(true)), [buyer?.token]);

  // Better to learn of it during the countdown than from the tap that mattered.
  usePolling(() => {
    if (buyer && buyer.expiresAt <= clock.now()) endSession(true);
  }, 1000);

  useEffect(() => {
    // Another tab signed in or out, or a token came without a page load.
    const update = (): void => setSession({ buyer: currentBuyer(), lapsed: false });
    addEventListener('storage', update);
    addEventListener('hashchange', update);
    return () => {
      removeEventListener('storage', update);
      removeEventListener('hashchange', update);
    };
  }, []);

  const site = { api, publicApi, clock, stream, config, buyer, lapsed, signOut: () => endSession(false) };
  return <SiteContext.Provider value={site}>{children}</SiteContext.Provider>;
}
