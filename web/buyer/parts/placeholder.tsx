import type { ComponentChildren, VNode } from 'preact';
import type { Refusal } from '../../../core/refusal.ts';
import { Link } from '../../shared/router.tsx';
import { isPassing } from '../retry.ts';
import { useText } from '../text/text.ts';
import { Icon, type IconName } from './icon.tsx';
import { useRefusalWords } from './refused.tsx';

export function Empty({ icon, children }: { icon: IconName; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      {children}
    </div>
  );
}

/** With `watching`, the page keeps looking for what is missing. */
export function NotFound({ watching }: { watching?: boolean }): VNode {
  const text = useText();
  return (
    <Empty icon="search">
      <h1>{text.notFound}</h1>
      <p>{text.refusals.not_found}</p>
      {watching && <p>{text.appearsHere}</p>}
      <Link class="button" href="/">
        {text.seeSales}
      </Link>
    </Empty>
  );
}

function useRetryWords(): (refusal: Refusal) => string {
  const text = useText();
  const words = useRefusalWords();
  return (refusal) => {
    if (!isPassing(refusal)) return words(refusal);
    return refusal.code === 'rate_limited' ? text.stepNotes.slowed : text.retrying;
  };
}

/** Stands in for what has not loaded, and says why. */
export function Pending({ refusal }: { refusal: Refusal | undefined }): VNode {
  const text = useText();
  const words = useRetryWords();
  if (refusal?.code === 'not_found') return <NotFound watching />;
  return (
    <div class="empty" role="status">
      {(!refusal || isPassing(refusal)) && <span class="spinner" />}
      <p>{refusal ? words(refusal) : text.loading}</p>
    </div>
  );
}

/** Warns that what is shown could not be refreshed. */
export function Stale({ refusal }: { refusal: Refusal | undefined }): VNode {
  const words = useRetryWords();
  return <div role="status">{refusal && <p class="notice warn toast">{words(refusal)}</p>}</div>;
}
