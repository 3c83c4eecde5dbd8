import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminCampaign } from '../../../core/api/campaigns.ts';
import { faultIn } from '../../../core/fault.ts';
import { Link } from '../../shared/router.tsx';
import { resumed } from '../drafts.ts';
import { queryOfPage, useResource } from '../load.ts';
import { timeZone } from '../local-time.ts';
import { currencyField } from '../parts/form-values.ts';
import { Await, PageHead } from '../parts/page.tsx';
import { RecordForm } from '../parts/record-form.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { needsCurrency } from './campaign-list.tsx';

/** Whoever knows the id may claim, so it is 128 random bits. */
const unguessableId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  );

function EnvelopeForm({ campaign }: { campaign?: AdminCampaign }): VNode {
  const t = useText();
  const { api } = useSession();
  const text = t.envelopeForm;
  // Chosen here and not by the server, so that trying again after a lost reply cannot pay out twice.
  const [id] = useState(() => resumed(unguessableId()));
  const [currency] = useState(campaign?.currency ?? t.common.usualCurrency);
  if (campaign && needsCurrency(campaign)) {
    return (
      <PageHead title={text.inCampaign(campaign.title)} about={text.needsCurrency}>
        <Link class="button small primary" href={`/admin/campaigns/${campaign.id}/edit`}>
          {t.campaigns.edit}
        </Link>
      </PageHead>
    );
  }
  return (
    <RecordForm
      kind="envelopes"
      title={campaign ? text.inCampaign(campaign.title) : t.envelopes.create}
      basis={id}
      initial={{ currency, split: 'random' }}
      // A campaign refuses such a start outright.
      warnings={({ startsAt }) =>
        !campaign && Date.parse(startsAt as string) < Date.now() ? [faultIn('startsAt', 'in_the_past')] : []
      }
      save={(values) =>
        api.call('PUT', `/api/admin/envelopes/${id}`, { body: { ...values, campaignId: campaign?.id } })
      }
      groups={[
        {
          title: text.money,
          about: text.moneyAbout,
          fields: [
            { name: 'amountMinor', kind: 'money', required: true },
            currencyField(Boolean(campaign?.currency)),
            { name: 'shares', kind: 'count', required: true },
            { name: 'split', kind: 'choice', choices: Object.entries(t.splits) },
          ],
        },
        {
          title: text.sender,
          fields: [
            { name: 'senderId', kind: 'text', required: true, hint: text.senderId },
            { name: 'senderName', kind: 'text', hint: text.senderName },
            { name: 'greeting', kind: 'paragraph' },
          ],
        },
        {
          title: t.saleForm.schedule,
          about: t.shell.timesIn(timeZone()),
          fields: campaign
            ? [{ name: 'startsAt', kind: 'time', required: true, hint: text.notice(campaign.noticeSeconds) }]
            : [
                { name: 'startsAt', kind: 'time', hint: text.startsAt },
                { name: 'endsAt', kind: 'time', hint: text.endsAt },
              ],
        },
      ]}
    />
  );
}

export function NewEnvelope(): VNode {
  const { campaignId } = queryOfPage();
  const campaign = useResource<AdminCampaign>(
    campaignId && `/api/admin/campaigns/${encodeURIComponent(campaignId)}`,
  );
  if (!campaignId) return <EnvelopeForm />;
  return <Await loaded={campaign}>{(value) => <EnvelopeForm campaign={value} />}</Await>;
}
