// What a form says in place of saving, before its operator may go ahead anyway.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Fault } from '../../../core/fault.ts';
import type { Outdated } from '../edit.ts';
import { useExplain } from '../text/explain.ts';
import { useText } from '../text/text.ts';
import { FieldChanges } from './field-changes.tsx';

type Props = { cause: object; title: string; children: ComponentChildren };

function SecondThought({ cause, title, children }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Taking the focus keeps a second Enter from submitting before this has been read.
    element.current?.focus();
    element.current?.scrollIntoView({ block: 'center' });
  }, [cause]);
  return (
    <div class="notice warn lines" role="alert" tabIndex={-1} ref={element}>
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function OutdatedNotice({ outdated }: { outdated: Outdated }): VNode {
  const t = useText();
  return (
    <SecondThought cause={outdated} title={t.form.outdated}>
      <FieldChanges {...outdated.change} />
      <p>{outdated.change.subject.startsWith('order:') ? t.orders.paidMeanwhile : t.form.outdatedAbout}</p>
    </SecondThought>
  );
}

export function WarningsNotice({ warnings }: { warnings: Fault[] }): VNode {
  const t = useText();
  const explain = useExplain();
  return (
    <SecondThought cause={warnings} title={t.form.warnings}>
      {warnings.map(explain.namedFault).map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </SecondThought>
  );
}
