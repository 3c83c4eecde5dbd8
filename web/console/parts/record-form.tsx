import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Refusal } from '../../../core/refusal.ts';
import { navigate } from '../../shared/router.tsx';
import { addressOfPage, keepDraft, recallDraft } from '../drafts.ts';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import type { Values } from './form-values.ts';
import { Form, type FormProps } from './form.tsx';
import { PageHead } from './page.tsx';

type Props = Pick<FormProps, 'groups' | 'initial' | 'warnings'> & {
  title: string;
  kind: 'sales' | 'envelopes' | 'campaigns';
  /** Absent for a record that is yet to be made. */
  id?: string;
  /** Kept with a draft, for `resumed` to give back. */
  basis?: unknown;
  save: (values: Values, changed: Values) => Promise<{ id: string } | Refusal>;
};

/** The page that creates or edits a sale, an envelope or a campaign, and then shows it. */
export function RecordForm({ title, kind, id, basis, save, ...form }: Props): VNode {
  const t = useText();
  const { announce } = useSession();
  const back = id ? `/admin/${kind}/${id}` : `/admin/${kind}`;

  const [address] = useState(addressOfPage);
  const [draft] = useState(() => recallDraft(address));

  function leave(href: string): void {
    keepDraft(address, undefined);
    // An operator who went on to another page while this one was saving stays there.
    if (addressOfPage() === address) navigate(href);
  }

  async function submit(values: Values, changed: Values): Promise<Refusal | undefined> {
    const saved = await save(values, changed);
    if (saved instanceof Refusal) return saved;
    announce(t.common.saved);
    leave(`/admin/${kind}/${saved.id}`);
    return undefined;
  }

  return (
    <>
      <PageHead title={title} back={[back, id ?? t.nav[kind]]} />
      {draft && <p class="notice info">{t.form.draft}</p>}
      <Form
        {...form}
        draft={draft?.typed}
        submitLabel={id ? t.common.save : t.common.create}
        onType={(typed) => keepDraft(address, { typed, basis })}
        onSubmit={submit}
      >
        <button type="button" class="button" onClick={() => leave(back)}>
          {t.common.discard}
        </button>
      </Form>
    </>
  );
}
