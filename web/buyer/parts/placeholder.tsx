import type { ComponentChildren, VNode } from 'preact';
import type { Refusal } from '../../../core/refusal.ts';
import { Link } from '../../shared/router.tsx';
import { isPassing } from '../retry.ts';
import { useText } from '../text/text.ts';
import { Icon, type IconName } from './icon.tsx';

export function Empty({ icon, children }: { icon: IconName; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      {children}
    </div>
  );
}

export function NotFound(): VNode {
  const text = useText();
  return (
    <Empty icon="search">
      <h1>{text.notFound}</h1>
      <p>{text.refusals.not_found}</p>
      <Link class="button" href="/">
        {text.seeSales}
      </Link>
    </Empty>
  );
}

/** Stands in for what has not loaded, and says why. */
export function Pending({ refusal }: { refusal: Refusal | undefined }): VNode {
  const text = useText();
  if (refusal?.code === 'not_found') return <NotFound />;
  const isFinal = refusal && !isPassing(refusal);
  return (
    <div class="empty" role="status">
      {!isFinal && <span class="spinner" />}
      <p>{isFinal ? text.refusals[refusal.code] : refusal ? text.retrying : text.loading}</p>
    </div>
  );
}

/** Warns that what is shown could not be refreshed. */
export function Stale({ refusal }: { refusal: Refusal | undefined }): VNode {
  const text = useText();
  return <div role="status">{refusal && <p class="notice warn toast">{text.retrying}</p>}</div>;
}
