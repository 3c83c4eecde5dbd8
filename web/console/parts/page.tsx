import type { ComponentChildren, VNode } from 'preact';
import type { Refusal } from '../../../core/refusal.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import type { Loaded } from '../load.ts';
import { useExplain } from '../text/explain.ts';
import { useText } from '../text/text.ts';

type HeadProps = {
  title: string;
  about?: ComponentChildren;
  back?: [href: string, label: string];
  /** The page's actions. */
  children?: ComponentChildren;
};

export function PageHead({ title, about, back, children }: HeadProps): VNode {
  useTitle(title);
  return (
    <div class="page-head">
      <div>
        {back && (
          <Link class="back" href={back[0]}>
            {back[1]}
          </Link>
        )}
        <h1>{title}</h1>
        {about && <p class="about">{about}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}

type PanelProps = { title: string; actions?: ComponentChildren; children: ComponentChildren };

export function Panel({ title, actions, children }: PanelProps): VNode {
  return (
    <section class="card panel">
      <div class="spread">
        <h2>{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

export function RefusalNotice({ refusal }: { refusal: Refusal | undefined }): VNode | null {
  const explain = useExplain();
  if (!refusal) return null;
  return (
    <p class="notice bad" role="alert">
      {explain.refusal(refusal)}
    </p>
  );
}

type AwaitProps<Value> = { loaded: Loaded<Value>; children: (value: Value) => ComponentChildren };

/** Shows a value once it is there, and says so when it is missing or stale. */
export function Await<Value>({ loaded, children }: AwaitProps<Value>): VNode {
  const t = useText();
  const explain = useExplain();
  const { value, refusal } = loaded;
  return (
    <>
      {refusal && (
        <div class="notice bad spread" role="alert">
          <span>
            {explain.refusal(refusal)} {value !== undefined && t.common.stale}
          </span>
          <button type="button" class="button small" onClick={loaded.reload}>
            {t.common.retry}
          </button>
        </div>
      )}
      {value === undefined ? !refusal && <p class="empty">{t.common.loading}</p> : children(value)}
    </>
  );
}

export type Fact = [label: string, value: ComponentChildren];

/** Labelled values, as large `figures` or a list of `facts`. Those with nothing to show are left out. */
export function Facts({ look = 'facts', facts }: { look?: 'facts' | 'figures'; facts: Fact[] }): VNode {
  return (
    <dl class={look}>
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
