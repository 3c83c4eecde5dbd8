import type { VNode } from 'preact';
import type { Area } from '../../../core/roles.ts';
import { useList, withQuery } from '../load.ts';
import { Ask } from '../parts/actions.tsx';
import { Filters, useSearch } from '../parts/filters.tsx';
import { ListTable } from '../parts/table.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { Buyer } from './block-buyer.tsx';
import { MemberFile } from './member-file.tsx';

/** A campaign's members get money, so they are for those who handle it. */
export const areaOf = (audience: string): Area => (audience.startsWith('campaign:') ? 'orders' : 'audiences');

export function Members({ audience, onChange }: { audience: string; onChange?: () => void }): VNode {
  const t = useText();
  const { api } = useSession();
  const mayWrite = useMay()('write', areaOf(audience));
  const search = useSearch();
  const { userId: sought } = search.query;
  const path = `/api/admin/audiences/${audience}/members`;
  const list = useList<{ userId: string }>(withQuery(path, { userId: sought }));

  function reload(): void {
    list.reload();
    onChange?.();
  }

  return (
    <>
      {mayWrite && <MemberFile path={path} onLoaded={reload} />}
      <div class="spread">
        <h2>{t.audiences.members}</h2>
        {mayWrite && (
          <Ask
            label={t.audiences.addMember}
            about={t.audiences.addMemberAbout}
            fields={[{ name: 'userId', kind: 'text', required: true }]}
            done={t.audiences.addMemberDone}
            run={({ userId }) => api.call('POST', path, { body: { userIds: [userId] } })}
            onDone={reload}
          />
        )}
      </div>
      <Filters search={search} filters={[{ name: 'userId', label: t.fields.userId }]} />
      <ListTable
        list={list}
        empty={sought ? t.audiences.notListed(sought) : t.audiences.noMembers}
        columns={[
          [t.fields.userId, ({ userId }) => <Buyer userId={userId} />],
          mayWrite && [
            t.common.action,
            ({ userId }) => (
              <Ask
                label={t.common.remove}
                about={t.audiences.removeAbout(userId)}
                done={t.common.removed(userId)}
                run={() => api.call('DELETE', `${path}/${encodeURIComponent(userId)}`)}
                onDone={reload}
              />
            ),
            'action',
          ],
        ]}
      />
    </>
  );
}
