import type { VNode } from 'preact';
import type { AdminCampaign } from '../../../core/api/campaigns.ts';
import { Link } from '../../shared/router.tsx';
import { REFRESH_MS, useList, useResource, withQuery } from '../load.ts';
import { Ask } from '../parts/actions.tsx';
import { Await, Facts, PageHead, Panel } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { Budget } from './campaign-list.tsx';
import { EnvelopeTable } from './envelope-list.tsx';

function Members({ id }: { id: string }): VNode {
  const t = useText();
  const { api } = useSession();
  const mayWrite = useMay()('write', 'orders');
  const path = `/api/admin/campaigns/${id}/members`;
  const list = useList<{ userId: string }>(path);
  return (
    <>
      <div class="spread">
        <h2>{t.campaigns.members}</h2>
        {mayWrite && (
          <Ask
            label={t.campaigns.addMember}
            about={t.campaigns.addMemberAbout}
            fields={[{ name: 'userId', kind: 'text', required: true }]}
            done={t.campaigns.addMemberDone}
            run={({ userId }) => api.call('PUT', `${path}/${encodeURIComponent(String(userId))}`)}
            onDone={list.reload}
          />
        )}
      </div>
      <ListTable
        list={list}
        empty={t.campaigns.noMembers}
        columns={[
          [t.fields.userId, ({ userId }) => userId],
          mayWrite && [
            t.common.action,
            ({ userId }) => (
              <Ask
                label={t.campaigns.remove}
                about={t.campaigns.removeAbout(userId)}
                done={t.campaigns.removeDone(userId)}
                run={() => api.call('DELETE', `${path}/${encodeURIComponent(userId)}`)}
                onDone={list.reload}
              />
            ),
            'action',
          ],
        ]}
      />
    </>
  );
}

export function CampaignPage({ id }: { id: string }): VNode {
  const t = useText();
  const may = useMay();
  const loaded = useResource<AdminCampaign>(`/api/admin/campaigns/${id}`, { refreshMs: REFRESH_MS });
  return (
    <Await loaded={loaded}>
      {(campaign) => (
        <>
          <PageHead
            title={campaign.title}
            about={<code>{id}</code>}
            back={['/admin/campaigns', t.nav.campaigns]}
          >
            <a class="button small" href={`/campaigns/${id}`}>
              {t.common.publicPage}
            </a>
            {may('write', 'envelopes') && (
              <>
                <Link class="button small" href={`/admin/campaigns/${id}/edit`}>
                  {t.common.edit}
                </Link>
                <Link
                  class="button small primary"
                  href={withQuery('/admin/envelopes-new', { campaignId: id })}
                >
                  {t.campaigns.schedule}
                </Link>
              </>
            )}
          </PageHead>
          <Panel title={t.common.terms}>
            <Facts
              facts={[
                [t.campaigns.committed, <Budget campaign={campaign} />],
                [t.fields.enrolment, t.enrolments[campaign.enrolment]],
                [t.fields.dailyLimit, campaign.dailyLimit],
                [t.fields.noticeSeconds, campaign.noticeSeconds],
                [t.fields.openSeconds, campaign.openSeconds],
                [t.fields.timeZone, campaign.timeZone],
              ]}
            />
          </Panel>
          <h2>{t.nav.envelopes}</h2>
          <EnvelopeTable campaignId={id} />
          {campaign.enrolment !== 'none' && <Members id={id} />}
        </>
      )}
    </Await>
  );
}
