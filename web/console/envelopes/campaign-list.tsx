import type { VNode } from 'preact';
import type { AdminCampaign } from '../../../core/api/campaigns.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { useList } from '../load.ts';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { useMay } from '../session.ts';
import { useText } from '../text/text.ts';

/** Such a budget could be worth anything, and the first envelope would settle what without anyone choosing. */
export const needsCurrency = ({ budgetMinor, currency }: AdminCampaign): boolean =>
  budgetMinor !== null && currency === null;

/** What is committed, of how much. */
export function Budget({ campaign }: { campaign: AdminCampaign }): VNode {
  const t = useText();
  const format = useFormat();
  const { committedMinor, budgetMinor, currency } = campaign;
  const amount = (minor: number): string =>
    currency ? format.money(minor, currency) : t.common.minorUnits(format.count(minor));
  return (
    <>
      {currency ? amount(committedMinor) : 0}{' '}
      <span class="muted">/ {budgetMinor === null ? t.campaigns.noBudget : amount(budgetMinor)}</span>{' '}
      {needsCurrency(campaign) && <span class="badge warn">{t.campaigns.noCurrency}</span>}
    </>
  );
}

export function CampaignList(): VNode {
  const t = useText();
  const may = useMay();
  const list = useList<AdminCampaign>('/api/admin/campaigns');
  return (
    <>
      <PageHead title={t.nav.campaigns} about={t.campaigns.about}>
        {may('write', 'envelopes') && (
          <Link class="button small primary" href="/admin/campaigns-new">
            {t.campaigns.create}
          </Link>
        )}
      </PageHead>
      <ListTable
        list={list}
        empty={t.campaigns.none}
        columns={[
          [
            t.kinds.campaign,
            ({ id, title }) => (
              <>
                <Link class="name" href={`/admin/campaigns/${id}`}>
                  {title}
                </Link>
                <code class="muted">{id}</code>
              </>
            ),
            'wide',
          ],
          [t.campaigns.committed, (campaign) => <Budget campaign={campaign} />],
          [t.fields.enrolment, ({ enrolment }) => t.enrolments[enrolment]],
          [t.fields.timeZone, ({ timeZone }) => timeZone],
        ]}
      />
    </>
  );
}
