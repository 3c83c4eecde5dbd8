import { useEffect, useMemo, useState } from 'preact/hooks';
import { useSite } from '../site.tsx';
import { Claim } from './claim.ts';

/** The signed-in buyer's claim on a drop. The component renders again whenever its progress changes. */
export function useClaim(drop: string): Claim {
  const { api, buyer } = useSite();
  const [, setChanges] = useState(0);
  const claim = useMemo(
    () => new Claim(api, drop, buyer?.id ?? '', () => setChanges((count) => count + 1)),
    [api, drop],
  );
  useEffect(() => {
    void claim.start();
    return () => claim.stop();
  }, [claim]);
  return claim;
}
