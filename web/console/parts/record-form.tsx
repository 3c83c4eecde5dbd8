import type { VNode } from 'preact';
import { Refusal } from '../../../core/refusal.ts';
import { Link, navigate } from '../../shared/router.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import type { Values } from './form-values.ts';
import { Form, type FormProps } from './form.tsx';
import { PageHead } from './page.tsx';

type Props = Pick<FormProps, 'groups' | 'initial'> & {
  title: string;
  kind: 'sales' | 'envelopes' | 'campaigns';
  /** Absent for a record that is yet to be made. */
  id?: string;
  save: (values: Values, changed: Values) => Promise<{ id: string } | Refusal>;
};

/** The page that creates or edits a sale, an envelope or a campaign, and then shows it. */
export function RecordForm({ title, kind, id, save, ...form }: Props): VNode {
  const t = useText();
  const { announce } = useSession();
  const back = id ? `/admin/${kind}/${id}` : `/admin/${kind}`;

  async function submit(values: Values, changed: Values): Promise<Refusal | undefined> {
    const saved = await save(values, changed);
    if (saved instanceof Refusal) return saved;
    announce(t.common.saved);
    navigate(`/admin/${kind}/${saved.id}`);
    return undefined;
  }

  return (
    <>
      <PageHead title={title} back={[back, id ?? t.nav[kind]]} />
      <Form {...form} submitLabel={id ? t.common.save : t.common.create} onSubmit={submit}>
        <Link class="button" href={back}>
          {t.common.discard}
        </Link>
      </Form>
    </>
  );
}
