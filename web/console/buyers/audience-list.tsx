import type { VNode } from 'preact';
import type { Audience } from '../../../core/api/audiences.ts';
import { Refusal } from '../../../core/refusal.ts';
import { Link, navigate } from '../../shared/router.tsx';
import { create } from '../edit.ts';
import { useList } from '../load.ts';
import { Ask } from '../parts/actions.tsx';
import type { Values } from '../parts/form-values.ts';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';

export function AudienceList(): VNode {
  const t = useText();
  const may = useMay();
  const { api } = useSession();
  const list = useList<Audience>('/api/admin/audiences');

  async function add({ id, title }: Values): Promise<unknown> {
    const made = await create<Audience>(api, `/api/admin/audiences/${id as string}`, { title });
    if (!(made instanceof Refusal)) navigate(`/admin/audiences/${made.id}`);
    return made;
  }

  return (
    <>
      <PageHead title={t.nav.audiences} about={t.audiences.about}>
        {may('write', 'audiences') && (
          <Ask
            label={t.audiences.create}
            look="primary"
            about={t.audiences.createAbout}
            fields={[
              { name: 'title', kind: 'text', required: true, hint: t.audiences.title },
              { name: 'id', kind: 'id', required: true, hint: t.form.id },
            ]}
            done={t.common.saved}
            run={add}
          />
        )}
      </PageHead>
      <ListTable
        list={list}
        empty={t.audiences.none}
        columns={[
          [
            t.kinds.audience,
            ({ id, title }) => (
              <Link class="name" href={`/admin/audiences/${id}`}>
                {title}
              </Link>
            ),
            'wide',
          ],
          [t.fields.id, ({ id }) => <code>{id}</code>],
        ]}
      />
    </>
  );
}
