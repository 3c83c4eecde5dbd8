import type { VNode } from 'preact';
import type { AdminCampaign } from '../../../core/api/campaigns.ts';
import { Link } from '../../shared/router.tsx';
import { Members } from '../buyers/members.tsx';
import { REFRESH_MS, useResource, withQuery } from '../load.ts';
import { Await, Facts, PageHead, Panel } from '../parts/page.tsx';
import { Reference } from '../parts/values.tsx';
import { useMay } from '../session.ts';
import { useText } from '../text/text.ts';
import { Budget } from './campaign-list.tsx';
import { EnvelopeTable } from './envelope-list.tsx';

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
                [
                  t.kinds.audience,
                  campaign.enrolment !== 'none' && <Reference kind="audience" id={`campaign:${id}`} />,
                ],
                [t.fields.dailyLimit, campaign.dailyLimit],
                [t.fields.noticeSeconds, campaign.noticeSeconds],
                [t.fields.openSeconds, campaign.openSeconds],
                [t.fields.timeZone, campaign.timeZone],
              ]}
            />
          </Panel>
          <h2>{t.nav.envelopes}</h2>
          <EnvelopeTable campaignId={id} />
          {campaign.enrolment !== 'none' && <Members audience={`campaign:${id}`} />}
        </>
      )}
    </Await>
  );
}
