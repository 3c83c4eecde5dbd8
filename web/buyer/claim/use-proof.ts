import type { Challenge } from 'altcha-lib/types';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Refusal } from '../../../core/refusal.ts';
import { usePolling } from '../resource.ts';
import { useSite } from '../site.tsx';
import type { Prove } from './claim.ts';

/** A challenge is good for ten minutes. */
const FRESH_MS = 8 * 60_000;

type Work = { proof: Promise<string | Refusal>; startedAt: number };

/** Keeps a solved challenge at hand while `wanted`, so that the tap need not wait for one. */
export function useProof(drop: string, wanted: boolean): { ready: boolean; take: Prove } {
  const { api, clock } = useSite();
  const [ready, setReady] = useState(false);
  const work = useRef<Work | undefined>(undefined);

  async function prove(): Promise<string | Refusal> {
    const [challenge, solver] = await Promise.all([
      api.get<Challenge>(`${drop}/challenge`),
      import('./solve.ts').catch(() => undefined),
    ]);
    if (challenge instanceof Refusal) return challenge;
    return (await solver?.solve(challenge)) ?? new Refusal('challenge_required');
  }

  async function prepare(): Promise<string | Refusal> {
    if (!work.current || clock.now() - work.current.startedAt > FRESH_MS) {
      work.current = { proof: prove(), startedAt: clock.now() };
      setReady(false);
    }
    const proof = await work.current.proof;
    if (proof instanceof Refusal) work.current = undefined;
    setReady(work.current !== undefined);
    return proof;
  }

  async function take(): Promise<string | Refusal> {
    const proof = await prepare();
    work.current = undefined;
    setReady(false);
    return proof;
  }

  useEffect(() => {
    if (wanted) void prepare();
  }, [wanted]);
  usePolling(prepare, wanted ? 5000 : undefined);

  return { ready, take };
}
