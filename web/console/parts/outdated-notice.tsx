import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Outdated } from '../edit.ts';
import { useText } from '../text/text.ts';
import { FieldChanges } from './field-changes.tsx';

/** For a button that may come back with a question. The second half of a double click is no answer to it. */
export const isRepeatedClick = (event: MouseEvent): boolean => event.detail > 1;

export function OutdatedNotice({ outdated }: { outdated: Outdated }): VNode {
  const t = useText();
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Taking the focus keeps a second Enter from submitting before this has been read.
    element.current?.focus();
    element.current?.scrollIntoView({ block: 'center' });
  }, [outdated]);
  return (
    <div class="notice warn lines" role="alert" tabIndex={-1} ref={element}>
      <strong>{t.form.outdated}</strong>
      <FieldChanges {...outdated.change} />
      <p>{t.form.outdatedAbout}</p>
    </div>
  );
}
